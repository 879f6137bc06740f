package dev.propcov.cli;

import static java.util.Collections.singletonMap;

import dev.propcov.extension.BuildSystem;
import dev.propcov.extension.Context;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A build tool that a project may bring a wrapper for. */
abstract class WrappedBuild implements BuildSystem {
  @Override
  public Map<String, String> properties() {
    return singletonMap("UseWrapper", "true");
  }

  /**
   * The start of a command: the sub-project's wrapper, or the project's, or the installed program.
   *
   * @param ending what both scripts' names end with on Windows
   */
  static List<String> launcher(Context context, String wrapper, String program, String ending) {
    boolean isWindows = File.separatorChar == '\\';
    List<String> command = new ArrayList<>();
    Path root = context.directory();
    for (Path folder : new Path[] {root.resolve(context.subProject()), root}) {
      Path script = folder.resolve(isWindows ? wrapper + ending : wrapper);
      if (Files.isRegularFile(script)
          && !context.property("UseWrapper").equalsIgnoreCase("false")) {
        // An archive, or a commit made on Windows, loses the right to execute.
        if (!isWindows && !Files.isExecutable(script)) {
          command.add("sh");
        }
        command.add(script.toString());
        return command;
      }
    }
    command.add(isWindows ? program + ending : program);
    return command;
  }
}
