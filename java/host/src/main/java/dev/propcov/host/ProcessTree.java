package dev.propcov.host;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;
import java.util.stream.Stream;

/** Ends a process together with those that it started. */
final class ProcessTree {
  private ProcessTree() {}

  static void kill(Process process) {
    try {
      if (process.isAlive()) {
        killDescendants(process);
      }
    } catch (ReflectiveOperationException | IOException unsupported) {
      // Java 8 cannot list processes on Windows, or without pgrep.
      hangUp(process);
    }
    try {
      process.destroyForcibly().waitFor(5, SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** A test JVM whose input closes ends its own descendants, and then itself. */
  private static void hangUp(Process process) {
    try {
      process.getOutputStream().close();
      process.waitFor(5, SECONDS);
    } catch (IOException alreadyClosed) {
      // The process is ended by force all the same.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void killDescendants(Process process)
      throws ReflectiveOperationException, IOException {
    if (System.getProperty("java.specification.version").equals("1.8")) {
      Field pid = process.getClass().getDeclaredField("pid");
      pid.setAccessible(true);
      for (String child : descendants(pid.get(process).toString())) {
        output("sh", "-c", "kill -KILL \"$0\"", child);
      }
      return;
    }
    Stream<?> descendants = (Stream<?>) Process.class.getMethod("descendants").invoke(process);
    for (Object handle : descendants.toArray()) {
      Class.forName("java.lang.ProcessHandle").getMethod("destroyForcibly").invoke(handle);
    }
  }

  private static List<String> descendants(String pid) throws IOException {
    List<String> found = new ArrayList<>();
    for (String child : output("pgrep", "-P", pid)) {
      found.add(child);
      found.addAll(descendants(child));
    }
    return found;
  }

  private static List<String> output(String... command) throws IOException {
    List<String> words = new ArrayList<>();
    try (Scanner scanner =
        new Scanner(new ProcessBuilder(command).start().getInputStream(), US_ASCII.name())) {
      scanner.forEachRemaining(words::add);
    }
    return words;
  }
}
