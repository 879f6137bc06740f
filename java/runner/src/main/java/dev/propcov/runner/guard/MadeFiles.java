package dev.propcov.runner.guard;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The files and folders that this JVM has made, by their real paths. */
final class MadeFiles {
  /** The newest entries may be files that another thread is about to make. */
  private static final int SPARED = 256;

  private final Set<Path> all = new LinkedHashSet<>();

  /** Those that are made with the guard off, until the core has been told. */
  private final Set<Path> untold = new LinkedHashSet<>();

  /** Those that no ordinary run would leave behind. */
  private final Set<Path> litter = new LinkedHashSet<>();

  /** The paths that a file has had which was there before this JVM, and the folders above them. */
  private final Set<Path> kept = new LinkedHashSet<>();

  private int pruneAt = 4 * SPARED;

  /** Whether it is one of them, or lies in one. */
  synchronized boolean hold(Path real) {
    for (Path each = real; each != null; each = each.getParent()) {
      if (all.contains(each)) {
        return true;
      }
    }
    return false;
  }

  synchronized void add(Path real, boolean isToBeTold, boolean isLitter) {
    all.remove(real);
    all.add(real);
    if (isToBeTold) {
      untold.add(real);
    }
    if (isLitter) {
      litter.add(real);
    }
    if (all.size() > pruneAt) {
      List<Path> gone = new ArrayList<>(all).subList(0, all.size() - SPARED);
      gone.removeIf(RealPaths::exists);
      for (Path path : gone) {
        all.remove(path);
        untold.remove(path);
        litter.remove(path);
      }
      pruneAt = 2 * all.size() + 2 * SPARED;
    }
  }

  /** For a file that was there before and moves. Neither it nor a folder with it is litter. */
  synchronized void keep(Path real) {
    for (Path each = real; each != null; each = each.getParent()) {
      kept.add(each);
    }
  }

  synchronized boolean holdsKept(Path real) {
    return kept.contains(real);
  }

  /** Those that still exist. */
  synchronized List<Path> takeUntold() {
    List<Path> paths = new ArrayList<>(untold);
    untold.clear();
    paths.removeIf(path -> !RealPaths.exists(path));
    return paths;
  }

  synchronized void removeLitter() {
    litter.removeAll(kept);
    litter.forEach(path -> remove(path.toFile()));
    litter.clear();
  }

  /** It follows no link. */
  private static void remove(File file) {
    boolean isFolder = Files.isDirectory(RealPaths.of(file.getPath()), LinkOption.NOFOLLOW_LINKS);
    File[] inside = isFolder ? file.listFiles() : null;
    for (int i = 0; inside != null && i < inside.length; i++) {
      remove(inside[i]);
    }
    file.delete();
  }
}
