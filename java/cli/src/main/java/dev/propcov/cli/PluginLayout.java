package dev.propcov.cli;

import static java.util.Collections.emptyList;

import dev.propcov.extension.Layout;
import dev.propcov.host.Fields;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A whole build as one of our plugins describes it, with each module's test settings. Only the core
 * reads it, so the lists of a single module are empty.
 */
final class PluginLayout implements Layout {
  final Fields description;

  /** Starts a build that writes the description. */
  interface Describer {
    void describe(Path scratch, Path file) throws IOException, InterruptedException;
  }

  /** A description holds the build's environment, so it is on disk only until it is read. */
  PluginLayout(Describer build) throws IOException, InterruptedException {
    Path scratch = Files.createTempDirectory("propcov");
    Path file = scratch.resolve("build.json");
    scratch.toFile().deleteOnExit();
    file.toFile().deleteOnExit();
    try {
      build.describe(scratch, file);
      if (!Files.exists(file)) {
        throw new IOException("the build ended well, but did not run PropCov's plugin");
      }
      description = Fields.load(file);
    } finally {
      try (Stream<Path> files = Files.list(scratch)) {
        files.forEach(it -> it.toFile().delete());
      }
    }
  }

  @Override
  public List<Path> mainClasses() {
    return emptyList();
  }

  @Override
  public List<Path> testClasses() {
    return emptyList();
  }

  @Override
  public List<Path> libraries() {
    return emptyList();
  }

  @Override
  public List<Path> sourceRoots() {
    return emptyList();
  }
}
