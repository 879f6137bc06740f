package dev.propcov.e2e;

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Starts {@code java -jar propcov.jar}, with the flags before the jar. */
final class CommandLine {
  private CommandLine() {}

  static Build run(Project project, int exitCode, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Paths.get(System.getProperty("e2e.java"), "bin", "java").toString());
    command.add("-XX:TieredStopAtLevel=1");
    asList(arguments).stream().filter(it -> it.startsWith("-D")).forEach(command::add);
    command.add("-jar");
    command.add(Project.CHECKOUT.resolve("java/cli/target/propcov.jar").toString());
    asList(arguments).stream().filter(it -> !it.startsWith("-D")).forEach(command::add);
    Build build = project.start(command.toArray(new String[0]));
    assertEquals(exitCode, build.exitCode(), build::output);
    return build;
  }

  /** The folder of a project's last run. */
  static Path lastExecution(Project project, String name) throws IOException {
    Path executions = project.path("artifacts/executions/" + name);
    return Project.files(executions).stream()
        .map(file -> executions.resolve(executions.relativize(file).getName(0)))
        .max(Comparator.naturalOrder())
        .orElseThrow(AssertionError::new);
  }
}
