package dev.propcov.runner.guard;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.Paths;

/** Finds where a path really leads, whether or not anything is there yet. */
final class RealPaths {
  /** As many as Linux follows. */
  private static final int MAX_LINKS = 40;

  private RealPaths() {}

  /** {@code java.io} takes names that NIO refuses, with a question mark for what has no bytes. */
  static Path of(String name) {
    try {
      return Paths.get(name);
    } catch (InvalidPathException unmappable) {
      Charset names = Charset.forName(System.getProperty("sun.jnu.encoding"));
      return Paths.get(new String(name.getBytes(names), names).replace('\0', '?'));
    }
  }

  /** For an operation that goes through a link at the end of the path, even a dangling one. */
  static Path target(Path path) throws IOException {
    Path real = entry(path);
    for (int i = 0; i < MAX_LINKS && Files.isSymbolicLink(real); i++) {
      real = entry(real.resolveSibling(Files.readSymbolicLink(real)));
    }
    return real;
  }

  /** For an operation on the entry in its folder, which may be a link. */
  static Path entry(Path given) throws IOException {
    Path path = given.toAbsolutePath();
    Path parent = path.getParent();
    if (parent == null) {
      return path;
    }
    if (Files.exists(path) && !Files.isSymbolicLink(path)) {
      return path.toRealPath();
    }
    Path real = Files.exists(parent) ? parent.toRealPath() : entry(parent);
    return real.resolve(path.getFileName()).normalize();
  }

  static boolean exists(Path real) {
    return Files.exists(real, LinkOption.NOFOLLOW_LINKS);
  }

  /** The nearest folder above that exists. */
  static Path folderOf(Path real) {
    Path folder = real;
    while (folder.getParent() != null && (folder.equals(real) || !exists(folder))) {
      folder = folder.getParent();
    }
    return folder;
  }
}
