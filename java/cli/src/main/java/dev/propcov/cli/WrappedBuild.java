package dev.propcov.cli;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonMap;

import dev.propcov.extension.BuildSystem;
import dev.propcov.extension.Context;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A build tool that a project may bring a wrapper for. The core settles how it is started, in the
 * properties of {@code rust/workflow/src/builds.rs}.
 */
abstract class WrappedBuild implements BuildSystem {
  static final boolean IS_WINDOWS = File.separatorChar == '\\';

  @Override
  public Map<String, String> properties() {
    return singletonMap("UseWrapper", "true");
  }

  /** Runs the wrapper, or else the program. The user's options come after ours. */
  static void launch(Context context, String program, List<String> options, String... arguments)
      throws IOException, InterruptedException {
    String wrapper = context.property("wrapper");
    List<String> command = new ArrayList<>();
    // An archive, or a commit made on Windows, loses the right to execute.
    if (!wrapper.isEmpty() && !IS_WINDOWS && !Files.isExecutable(Paths.get(wrapper))) {
      command.add("sh");
    }
    command.add(wrapper.isEmpty() ? program : wrapper);
    command.addAll(options);
    command.addAll(context.options());
    command.addAll(asList(arguments));
    context.run(Paths.get(context.property("folder")), command);
  }
}
