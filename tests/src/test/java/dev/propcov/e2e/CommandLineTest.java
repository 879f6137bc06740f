package dev.propcov.e2e;

import static dev.propcov.e2e.CommandLine.lastExecution;
import static dev.propcov.e2e.CommandLine.run;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The command line as researchers and CI jobs use it. */
@DisabledOnOs(OS.WINDOWS)
class CommandLineTest {
  private static final String SOURCE = "src/main/java/frames/Frames.java";
  private static final String CHECKOUT = "../propcov-sut/frames/";
  private static final String CONFIG = "artifacts/configs/frames/frames.yaml";
  private static final String TEST_JAR =
      "<plugin><artifactId>maven-jar-plugin</artifactId><version>3.4.2</version><executions>"
          + "<execution><goals><goal>test-jar</goal></goals></execution></executions></plugin>";

  @TempDir Path temporary;

  /** JUnit would warn of each one. */
  @AfterEach
  void deleteLinks() throws IOException {
    try (Stream<Path> paths = Files.walk(temporary, 2)) {
      paths.filter(Files::isSymbolicLink).forEach(link -> link.toFile().delete());
    }
  }

  @Test
  void eachStepRunsOnWhatAnEarlierRunLeft() throws Exception {
    Project project = repository();
    run(project, 0, "-DPropCov.Workflow=fetch", "runconfig", "frames")
        .says(CONFIG + ":12: `mvnOptions` is not a property of Maven");
    assertTrue(project.read(CHECKOUT + "pom.xml").contains("test-jar"));
    assertFalse(project.read(CHECKOUT + SOURCE).contains("later"));
    run(project, 0, "-DPropCov.Workflow=Patch", "runconfig", "frames").says("is already applied");

    // The cache has the commit, so the repository is not needed again.
    Files.move(project.path(".git"), project.path("gone"));
    project.write(CHECKOUT + "stray", "");
    String steps = "-DPropCov.Workflow=git,build,BuildCallGraph,RunPropertyCoverage";
    run(project, 0, steps, "-DPropCov.BuildSVG=true", "runconfig", "frames")
        .says("frames-1.0-all.jar does not exist, so the build is asked");
    assertFalse(Files.exists(project.path(CHECKOUT + "stray")));
    Path first = lastExecution(project, "frames");
    assertTrue(Files.exists(first.resolve("RUNTIME/frames-1.0-tests.jar")));
    assertFalse(
        Files.exists(first.resolve("TESTS/frames.FramesTest.roundTrips([B)Z/coverage.dot")));

    steps = "-DPropCov.Workflow=ApplyCoverage,Prune,Analysis";
    run(project, 0, steps, "-DPropCov.BuildSVG=true", "runconfig", "frames");
    Path second = lastExecution(project, "frames");
    assertTrue(
        text(second.resolve("REPORTS/metadata.json")).matches("(?s).*Ran\"\\s*:\\s*37\\b.*"));
    assertTrue(text(second.resolve("REPORTS/config.yaml")).contains("checkoutID: "));
    for (Path file : Project.files(project.path("artifacts/executions"))) {
      assertFalse(text(file).contains("hush-hush"), file::toString);
    }
    assertFalse(Files.exists(temporary.resolve("repository/dev/propcov")));
    assertFalse(Files.exists(temporary.resolve("repository/sample/frames")));

    String jar = CHECKOUT + "target/frames-1.0-tests.jar";
    run(project, 0, "genconfig", jar)
        .says("testframework.JQwik", "FramesTest#roundTrips", "FramesTest.roundTrips([B)Z");
    run(project, 0, "genconfig", jar, "new.yaml");
    run(project, 2, "genconfig", jar, "new.yaml").says("does not exist yet");
    // That names the checkout as a local folder, which is the user's whoever made it.
    run(project, 0, "-DPropCov.Workflow=fetch", "runconfig", "new.yaml").says("so it stays");
    assertTrue(Files.exists(project.path(jar)));
  }

  @Test
  void aStepThatCannotRunHarmsNothing() throws Exception {
    Project project = repository();
    project.write("mine/notes", "");
    run(project, 2, "-DPropCov.Source.Git.Directory=mine", "runconfig", "frames")
        .says("PropCov did not create");
    assertTrue(Files.exists(project.path("mine/notes")));

    run(project, 2, "-DPropCov.Source.Git.CheckoutID=nowhere", "runconfig", "frames")
        .says("cannot check out nowhere");
    assertArrayEquals(new String[0], project.path("../propcov-sut").toFile().list());

    String unfit = "--- a/settings.gradle\n+++ b/settings.gradle\n@@ -1 +1 @@\n-this\n+that\n";
    project.write("frames.patch", project.read("frames.patch") + unfit);
    run(project, 3, "-DPropCov.Source.Git.CheckoutID=later", "runconfig", "frames")
        .says("does not fit");
    assertTrue(project.read(CHECKOUT + SOURCE).contains("later"));
    assertFalse(project.read(CHECKOUT + "pom.xml").contains("test-jar"));

    project.write("mvnw", "sleep 60\n");
    run(project, 3, "-DPropCov.LocalDirectory=.", "-DPropCov.Timeout.cleanSUT=1", "runmanual")
        .says("Maven was stopped after 1 s");
  }

  @Test
  void namesakesInTwoModulesAreNotTakenForOneProperty() throws Exception {
    Project project = Project.copy("reactor", temporary);
    project.write("mvnw", wrapper());
    String twin = "class TwinProperties { @net.jqwik.api.Property void holds() {} }";
    project.write("counter/src/test/java/TwinProperties.java", twin);
    project.write("dial/src/test/java/TwinProperties.java", twin);
    run(project, 2, "-DPropCov.LocalDirectory=.", "-DPropCov.Workflow=test", "runmanual")
        .says("both have TwinProperties.holds()V", "one at a time with PropCov.SubProject");
  }

  @Test
  void reportNeedsNoConfigurationAndItsExitCodeGivesTheVerdict() throws Exception {
    Project project = Project.copy("frames", temporary);
    project.write("mvnw", wrapper());
    run(project, 1, "-Dpropcov.minimum=80", "-Dpropcov.seed=1", "report")
        .says("10/15  FramesTest#roundTrips", "Reachable coverage is too low");
    project.assertMarksHold();

    project.write(".mvn/maven.config", "-Dmaven.ext.class.path=own.jar\n");
    project.write("pom.xml", "<project><modules><module>src</module></modules></project>");
    project.write("mvnw", "echo \"$@\"\n");
    run(project, 3, "-DPropCov.SubProject=src", "-DPropCov.BuildSVG=true", "report")
        .says("--projects src --also-make", "propcov.jar:own.jar", "BuildSVG is for runconfig");

    run(project, 2, "report", "src").says("there is no Maven or Gradle build in");
    run(project, 2, "reprot").says("did you mean `report`?");
    run(project, 0, "--version").says("PropCov " + Project.VERSION);
    run(project, 0, "--help").says("Exit codes");
  }

  @Test
  void aJarAddsAnExtensionOfEachKind() throws Exception {
    Project example = Project.copy("../examples/extension", temporary);
    example.maven("--quiet", "package", "-Dpropcov.version=" + Project.VERSION).succeeds();
    String load = "-DPropCov.Extensions=" + example.path("target/example-extension.jar");

    Project project = Project.copy("no-build-tool", temporary);
    Path archive = temporary.resolve("laws.zip");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
      for (Path file : Project.files(project.root)) {
        zip.putNextEntry(new ZipEntry(project.root.relativize(file).toString()));
        Files.copy(file, zip);
      }
      for (String name :
          asList(
              "org.junit.jupiter.api.Test",
              "org.junit.jupiter.engine.JupiterTestEngine",
              "org.junit.platform.commons.JUnitException",
              "org.junit.platform.engine.TestEngine",
              "org.junit.platform.launcher.Launcher",
              "org.opentest4j.AssertionFailedError",
              "org.apiguardian.api.API")) {
        Path jar =
            Paths.get(
                Class.forName(name).getProtectionDomain().getCodeSource().getLocation().toURI());
        zip.putNextEntry(new ZipEntry("lib/" + jar.getFileName()));
        Files.copy(jar, zip);
      }
    }
    run(project, 2, "runconfig", "laws.yaml").says("laws.yaml:4: `Zip` is not an extension");
    run(project, 0, load, "-DPropCov.Source.Zip.Archive=" + archive, "runconfig", "laws.yaml");

    Path summary = lastExecution(project, "laws").resolve("REPORTS/summary-laws.csv");
    // The first is PropCov's own measure, and the second the extensions'.
    String rows = "(?s).*keepsPositives\\(\\)V,[^,]*,2,3,.*traced\\(\\)V,[^,]*,3,4,.*";
    assertTrue(text(summary).matches(rows), text(summary));

    project.edit("unpacked/main/laws/Signs.java", "return n;", "return 0;");
    run(project, 1, load, "-DPropCov.Workflow=build,test", "runconfig", "laws.yaml")
        .says("There are failing properties", "SignsTest#keepsPositives");
    run(
            project,
            2,
            load,
            "-DPropCov.Workflow=test",
            "-DPropCov.TestPropertyEndpoint=SignsTest",
            "runconfig",
            "laws.yaml")
        .says("fits 2 properties", "laws.SignsTest.keepsPositives()V", "laws.SignsTest.traced()V");
  }

  /** A repository whose branch {@code later} is past the configured commit, with a patch. */
  private Project repository() throws IOException, InterruptedException {
    Project project = Project.copy("frames", temporary);
    project.write("mvnw", wrapper());
    git(project, "init", "--quiet");
    git(project, "add", ".");
    git(project, "commit", "--quiet", "--message=first");
    String commit = git(project, "rev-parse", "HEAD").trim();
    git(project, "checkout", "--quiet", "-b", "later");
    project.write(SOURCE, project.read(SOURCE) + "// later\n");
    git(project, "commit", "--quiet", "--all", "--message=second");
    project.edit("pom.xml", "<plugins>", "<plugins>" + TEST_JAR);
    project.write("frames.patch", git(project, "diff").replace("    <", "\t<"));
    String config =
        String.join(
            "\r\n",
            "\ufeffversion: 1",
            "source:",
            "  extensionClass: edu.uic.bitslab.propcov.extensions.source.Git",
            "  properties: {checkoutID: " + commit + ", URL: .}",
            "patchName: frames.patch",
            "mainJar: frames-1.0.jar",
            "mainJarWithDependencies: frames-1.0-all.jar",
            "testJar: [./target/frames-1.0-tests.jar]",
            "buildSystem:",
            "  extensionClass: Maven",
            "  properties:",
            "    mvnOptions: -DfailIfNoTests=false",
            "  env: {OverrideNumOfTrials: 37, TOKEN: hush-hush}",
            "testFramework: {extensionClass: JQwik}",
            "properties:",
            "- name: FramesTest#roundTrips",
            "  entryPoint: frames.FramesTest.roundTrips([B)Z",
            "- entryPoint: FlippedBit");
    project.write(CONFIG, config);
    return project;
  }

  /** A wrapper whose local repository has everything but PropCov. It may not be executed. */
  private String wrapper() throws IOException {
    Path repository = Files.createDirectories(temporary.resolve("repository"));
    try (DirectoryStream<Path> groups = Files.newDirectoryStream(Paths.get(Project.REPOSITORY))) {
      for (Path group : groups) {
        if (!group.endsWith("dev") && !group.endsWith("sample")) {
          Files.createSymbolicLink(repository.resolve(group.getFileName()), group);
        }
      }
    }
    Path maven = Paths.get(System.getProperty("e2e.maven"), "bin", "mvn");
    return "exec '" + maven + "' '-Dmaven.repo.local=" + repository + "' \"$@\"\n";
  }

  private static String git(Project project, String... arguments)
      throws IOException, InterruptedException {
    String[] start = {
      "git",
      "-c",
      "user.name=Test",
      "-c",
      "user.email=test@example.com",
      "-c",
      "commit.gpgSign=false"
    };
    String[] command = Arrays.copyOf(start, start.length + arguments.length);
    System.arraycopy(arguments, 0, command, start.length, arguments.length);
    return project.start(command).succeeds().output();
  }

  private static String text(Path file) throws IOException {
    return new String(Files.readAllBytes(file), ISO_8859_1);
  }
}
