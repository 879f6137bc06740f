package dev.propcov.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A process that has been started. An assertion on it that fails shows all of its output. */
final class Build {
  final Process process;
  private final Path log;

  Build(ProcessBuilder builder, Path log) throws IOException {
    this.log = log;
    this.process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  Build succeeds() throws InterruptedException {
    assertEquals(0, exitCode(), this::output);
    return this;
  }

  Build fails() throws InterruptedException {
    assertNotEquals(0, exitCode(), this::output);
    return this;
  }

  Build says(String... texts) {
    for (String text : texts) {
      assertTrue(output().contains(text), () -> "no `" + text + "` in\n" + output());
    }
    return this;
  }

  Build doesNotSay(String... texts) {
    for (String text : texts) {
      assertFalse(output().contains(text), () -> "`" + text + "` in\n" + output());
    }
    return this;
  }

  String output() {
    try {
      return new String(Files.readAllBytes(log), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  int exitCode() throws InterruptedException {
    if (!process.waitFor(10, MINUTES)) {
      process.destroy();
      throw new AssertionError("the build hangs:\n" + output());
    }
    return process.exitValue();
  }
}
