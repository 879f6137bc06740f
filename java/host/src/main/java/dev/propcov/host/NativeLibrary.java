package dev.propcov.host;

import static java.util.concurrent.TimeUnit.MINUTES;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;

/**
 * Loads the core from this jar. A JVM gives a library file to one class loader only, and a build
 * daemon makes new loaders, so each gets a copy in a fresh folder.
 */
final class NativeLibrary {
  private static final String NAME = System.mapLibraryName("propcov");
  private static final String FOLDER = "propcov-library";

  private static boolean loaded;

  private NativeLibrary() {}

  /** Unpacks it under {@code tmpdir}, or if that is empty under the system's temporary folder. */
  static synchronized void load(String tmpdir) throws PropcovException {
    if (loaded) {
      return;
    }
    URL library = find(Platform.current(), System.getProperty("os.arch"));
    Path parent = Paths.get(tmpdir.isEmpty() ? System.getProperty("java.io.tmpdir") : tmpdir);
    try (InputStream content = library.openStream()) {
      File folder = Files.createTempDirectory(existing(parent), FOLDER).toFile();
      File copy = new File(folder, NAME);
      try {
        Files.copy(content, copy.toPath());
        System.load(copy.getAbsolutePath());
      } finally {
        // Only Windows refuses to delete a library that is loaded.
        if (!copy.delete() || !folder.delete()) {
          deleteEarlierCopies(parent.toFile());
        }
      }
    } catch (IOException | UnsatisfiedLinkError e) {
      throw new PropcovException(
          String.format(
              "cannot load PropCov's native library from %s: %s%nhelp: if that folder forbids"
                  + " writing or execution, set propcov.tmpdir to one that allows both",
              parent, e),
          e);
    }
    loaded = true;
  }

  /**
   * A release has a folder for each platform. Any other build has one, named by {@code os.arch}.
   */
  static URL find(String platform, String osArch) throws PropcovException {
    for (String folder : new String[] {platform, osArch}) {
      URL library = NativeLibrary.class.getResource("native/" + folder + "/" + NAME);
      if (library != null) {
        return library;
      }
    }
    throw new PropcovException(
        String.format(
            "this build of PropCov has no native library for %s%nhelp: PropCov is made for 64-bit"
                + " JVMs on Linux and macOS (x86-64, aarch64) and Windows (x86-64). Run the build"
                + " on one of those, or build PropCov from source on this machine",
            platform));
  }

  /** Those still in use refuse. A recent one is left, since its JVM may be about to load it. */
  private static void deleteEarlierCopies(File parent) {
    long recent = System.currentTimeMillis() - MINUTES.toMillis(10);
    File[] folders = parent.listFiles((in, name) -> name.startsWith(FOLDER));
    for (File folder : folders == null ? new File[0] : folders) {
      if (folder.lastModified() < recent && new File(folder, NAME).delete()) {
        folder.delete();
      }
    }
  }

  /** Before JDK 19, {@code createDirectories} refuses a link to a folder. */
  private static Path existing(Path folder) throws IOException {
    return Files.isDirectory(folder) ? folder : Files.createDirectories(folder);
  }
}
