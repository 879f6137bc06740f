package dev.propcov.e2e;

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Runs Gradle with the configuration cache on, and with its warnings as errors. The builds of a
 * test class share one daemon, which has a home of its own and is stopped after them.
 */
final class Gradle implements AfterAllCallback {
  /** The argument that applies the plugin to a build that does not name it. */
  static final String INIT =
      "--init-script=" + Project.CHECKOUT.resolve("gradle-plugin/propcov.init.gradle");

  private static final Path HOME = Project.CHECKOUT.resolve("target/gradle-home");

  private static @Nullable String executable = System.getenv("PROPCOV_GRADLE");

  static Build run(Project project, String... arguments) throws IOException, InterruptedException {
    List<String> command = inSharedDaemon();
    command.addAll(asList("--console=plain", "--configuration-cache"));
    command.addAll(asList(arguments));
    return project.start(command.toArray(new String[0]));
  }

  /** Runs a build as an IDE does. The output has a line for each problem that has a place. */
  static Build runInIde(Project project, String... arguments)
      throws IOException, InterruptedException {
    List<String> shared = inSharedDaemon();
    Path installation = Paths.get(shared.get(0)).toRealPath().resolve("../..").normalize();
    assumeTrue(
        Project.files(installation.resolve("lib")).stream()
            .noneMatch(
                jar -> jar.toString().matches(".*gradle-problems-api-8\\.(\\d|1[012])\\..*")),
        "findings are problems from Gradle 8.13 on");
    List<String> command = new ArrayList<>();
    command.add(Paths.get(System.getProperty("e2e.java"), "bin", "java").toString());
    command.addAll(asList("-XX:TieredStopAtLevel=1", "-cp", installation + "/lib/*"));
    command.add(Project.CHECKOUT.resolve("tests/ide/ToolingClient.java").toString());
    command.addAll(asList(installation.toString(), HOME.toString(), "--configuration-cache"));
    command.addAll(shared.subList(2, shared.size()));
    command.addAll(asList(arguments));
    return project.start(command.toArray(new String[0]));
  }

  /** Gives the project a wrapper, which uses the same daemon. */
  static void wrap(Project project) throws IOException, InterruptedException {
    project.write("gradlew", "exec '" + String.join("' '", inSharedDaemon()) + "' \"$@\"\n");
  }

  private static List<String> inSharedDaemon() throws IOException, InterruptedException {
    List<String> command = command();
    command.add("--warning-mode=fail");
    command.add("-Dorg.gradle.jvmargs=-Xmx1g -XX:TieredStopAtLevel=1");
    command.add("-Dorg.gradle.daemon.idletimeout=120000");
    command.add("-Dmaven.repo.local=" + Project.REPOSITORY);
    command.add("-P" + Project.NO_SEARCH);
    return command;
  }

  static Report report(Project project) throws IOException {
    return new Report(project.path("build/propcov"));
  }

  /** Waits until a cancelled build has wound down, and checks that its daemon lives on. */
  static void awaitIdle() throws IOException, InterruptedException {
    List<String> command = command();
    command.add("--status");
    Build status;
    do {
      status = new Build(new ProcessBuilder(command), log()).succeeds();
    } while (status.output().contains("BUSY") || status.output().contains("CANCELED"));
    status.says("IDLE");
  }

  @Override
  public void afterAll(ExtensionContext context) throws IOException, InterruptedException {
    List<String> command = command();
    command.add("--stop");
    new Build(new ProcessBuilder(command), log()).succeeds();
  }

  private static List<String> command() throws IOException, InterruptedException {
    if (executable == null) {
      ProcessBuilder get =
          new ProcessBuilder(Project.CHECKOUT.resolve("bin/get-gradle").toString());
      String[] lines = new Build(get, log()).succeeds().output().trim().split("\\R", -1);
      executable = lines[lines.length - 1];
    }
    return new ArrayList<>(asList(executable, "--gradle-user-home=" + HOME));
  }

  private static Path log() throws IOException {
    return Files.createDirectories(HOME).resolve("last.log");
  }
}
