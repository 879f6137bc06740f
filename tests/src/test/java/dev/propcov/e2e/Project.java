package dev.propcov.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A copy of a sample project, in a folder whose name has a space and a letter outside ASCII. */
final class Project {
  static final Path CHECKOUT = Paths.get(System.getProperty("e2e.checkout")).normalize();
  static final String REPOSITORY = System.getProperty("e2e.repository");
  static final String VERSION = System.getProperty("e2e.version");
  static final String REPORT = goal("report");
  static final String CHECK = goal("check");

  final Path root;

  private Project(Path root) {
    this.root = root;
  }

  static String goal(String name) {
    return "dev.propcov:propcov-maven-plugin:" + VERSION + ":" + name;
  }

  /** Leaves out what a build of the original has made. */
  static Project copy(String sample, Path temporary) throws IOException {
    Path original = CHECKOUT.resolve("sample-projects").resolve(sample);
    Project project = new Project(temporary.toRealPath().resolve("größe " + sample));
    for (Path file : files(original)) {
      String name = original.relativize(file).toString().replace(File.separatorChar, '/');
      if (!name.matches("(.*/)?(target/.*|build/.*|\\.gradle/.*|\\.jqwik-database)")) {
        Files.createDirectories(project.path(name).getParent());
        Files.copy(file, project.path(name));
      }
    }
    return project;
  }

  static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).sorted().collect(toList());
    }
  }

  Path path(String name) {
    return root.resolve(name);
  }

  String read(String name) throws IOException {
    return new String(Files.readAllBytes(path(name)), UTF_8);
  }

  void write(String name, String text) throws IOException {
    Files.createDirectories(path(name).getParent());
    Files.write(path(name), text.getBytes(UTF_8));
  }

  /** Replaces text that must be there. */
  void edit(String name, String old, String replacement) throws IOException {
    assertTrue(read(name).contains(old), name + " lacks " + old);
    write(name, read(name).replace(old, replacement));
  }

  /** Moves the report folder of a Maven build. */
  void keepReport(String name) throws IOException {
    Files.createDirectories(path(name).getParent());
    Files.move(path("target/propcov"), path(name));
  }

  /** Makes a Git repository of all but the build's output. */
  void commit() throws Exception {
    write(".gitignore", "target\n");
    start("git", "init", "--quiet").succeeds();
    start("git", "add", ".").succeeds();
    String[] user = {"user.name=test", "user.email=test@example.com"};
    start("git", "-c", user[0], "-c", user[1], "commit", "--no-gpg-sign", "-m", "Start").succeeds();
  }

  /** Starts Maven, on the local repository of the build that runs these tests. */
  Build maven(String... arguments) throws IOException {
    return start(MavenJvm.options(), mavenCommand(arguments));
  }

  /**
   * The search of a report takes seconds, so only the tests that give this option again have one.
   */
  static final String NO_SEARCH = "propcov.confirm=0";

  static List<String> mavenCommand(String... arguments) {
    List<String> command = new ArrayList<>();
    String script = File.separatorChar == '/' ? "mvn" : "mvn.cmd";
    command.add(Paths.get(System.getProperty("e2e.maven"), "bin", script).toString());
    command.addAll(
        asList("--batch-mode", "--no-transfer-progress", "-Dmaven.repo.local=" + REPOSITORY));
    command.add("-D" + NO_SEARCH);
    command.addAll(asList(System.getProperty("e2e.arguments", "").split(" ", -1)));
    command.removeIf(String::isEmpty);
    command.addAll(asList(arguments));
    return command;
  }

  /** Starts any program in the project's folder. */
  Build start(String... command) throws IOException {
    return start(MavenJvm.options(), asList(command));
  }

  Build start(String mavenOptions, List<String> command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(root.toFile());
    builder.environment().put("JAVA_HOME", System.getProperty("e2e.java"));
    builder.environment().merge("MAVEN_OPTS", mavenOptions, (old, it) -> old + " " + it);
    builder
        .environment()
        .merge("GRADLE_OPTS", "-XX:TieredStopAtLevel=1", (old, it) -> old + " " + it);
    builder.environment().keySet().removeAll(asList("MAVEN_PROJECTBASEDIR", "MAVEN_CMD_LINE_ARGS"));
    return new Build(builder, Files.createTempFile(root.getParent(), "build", ".log"));
  }

  /** The report of a Maven build. */
  Report report() throws IOException {
    return new Report(path("target/propcov"));
  }

  /** Checks the marks in the main sources against the report of a Maven build. */
  void assertMarksHold() throws IOException {
    Marks.assertHold(root, report());
  }
}
