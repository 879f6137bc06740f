package dev.propcov.runner.guard;

import static dev.propcov.runner.guard.Policy.permit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;

/**
 * Says which permit each change to a file needs. Changes to what this JVM made need none, nor do
 * new files directly in the temporary folder.
 */
final class FileRules {
  /** The tests give up this file's content, so anything may be done to it. */
  private static final String REPLACE = "replace";

  private static final String CREATE_IN = "create in";

  private final Policy policy;
  private final MadeFiles made = new MadeFiles();
  private final List<Path> temporaryFolders;
  private final Path directory = RealPaths.target(Paths.get(""));

  FileRules(Policy policy, List<Path> temporaryFolders) throws IOException {
    this.policy = policy;
    this.temporaryFolders = temporaryFolders;
  }

  boolean isOwn(Path real) {
    return made.hold(real);
  }

  /** For an operation that fails if anything is there already. */
  void create(Path path) throws IOException {
    Path real = RealPaths.entry(path);
    if (!RealPaths.exists(real)) {
      createNew(real);
    }
  }

  void write(Path path, boolean appends) throws IOException {
    if (!isOutput(path.toString())) {
      replace(RealPaths.target(path), appends ? "append" : REPLACE);
    }
  }

  /** For a change of times, owner, permissions or other attributes. */
  void alter(Path path, boolean followsLinks) throws IOException {
    change(Action.ALTER, followsLinks ? RealPaths.target(path) : RealPaths.entry(path), "alter");
  }

  void delete(Path path) throws IOException {
    change(Action.DELETE, RealPaths.entry(path), REPLACE);
  }

  /** A hard link is a second name, through which the file can be written. */
  void link(Path link, Path existing) throws IOException {
    change(Action.LINK, RealPaths.target(existing), "link");
    create(link);
  }

  /** For the file that a copy or a move makes. */
  void put(Path path, boolean replaces) throws IOException {
    if (replaces) {
      replace(RealPaths.entry(path), REPLACE);
    } else {
      create(path);
    }
  }

  void move(Path from, Path to, boolean replaces) throws IOException {
    Path source = RealPaths.entry(from);
    if (made.hold(source) || !RealPaths.exists(source)) {
      change(Action.MOVE, source, REPLACE);
      put(to, replaces);
      if (made.holdsKept(source)) {
        made.keep(RealPaths.entry(to));
      }
      return;
    }
    if (Files.isDirectory(source, LinkOption.NOFOLLOW_LINKS)) {
      // A folder that the tests delete is empty by then, but one that moves takes all with it.
      policy.demand(Action.MOVE, shown(source), permit("move", source));
    } else {
      change(Action.MOVE, source, REPLACE);
    }
    put(to, replaces);
    made.keep(RealPaths.entry(to));
    made.keep(source);
  }

  private void replace(Path real, String operation) {
    if (RealPaths.exists(real)) {
      change(Action.WRITE, real, operation);
    } else {
      createNew(real);
    }
  }

  private void change(Action action, Path real, String operation) {
    if (made.hold(real)) {
      return;
    }
    if (RealPaths.exists(real)) {
      policy.demand(action, shown(real), permit(operation, real), permit(REPLACE, real));
      return;
    }
    // It does nothing here, but a test with this input would run on other machines too.
    Path folder = RealPaths.folderOf(real);
    if (!temporaryFolders.contains(folder)) {
      String[] permits = {permit("miss in", folder), permit(CREATE_IN, folder)};
      policy.demand(action, shown(real), permits[0], permits[1], permit(REPLACE, real));
    }
  }

  private void createNew(Path real) {
    Path folder = RealPaths.folderOf(real);
    String known = permit(REPLACE, real);
    boolean isInside = made.hold(folder);
    boolean isTests =
        isInside
            || temporaryFolders.contains(folder)
            || policy.demand(Action.CREATE, shown(real), permit(CREATE_IN, folder), known);
    if (isTests && folder.equals(real.getParent()) && !(isInside && policy.isOn)) {
      made.add(real, !policy.isOn, policy.stops(Action.CREATE) && !policy.has(known));
    }
  }

  /** Later JVMs find what this one leaves behind, and may treat it as their own. */
  void permitWhatRemains() {
    for (Path path : made.takeUntold()) {
      policy.learn(permit(REPLACE, path));
      if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
        policy.learn(permit(CREATE_IN, path));
      }
    }
  }

  void removeLitter() {
    made.removeLitter();
  }

  private static boolean isOutput(String name) {
    return name.equals("/dev/null")
        || name.equals("/dev/stdout")
        || name.equals("/dev/stderr")
        || name.equalsIgnoreCase("NUL");
  }

  private String shown(Path real) {
    boolean isBelow = real.startsWith(directory) && !real.equals(directory);
    return (isBelow ? directory.relativize(real) : real).toString();
  }
}
