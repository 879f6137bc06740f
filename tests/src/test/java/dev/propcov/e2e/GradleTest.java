package dev.propcov.e2e;

import static dev.propcov.e2e.Gradle.INIT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * The Gradle plugin. One daemon loads it from the init script and from {@code plugins {}}, so the
 * native library is loaded by several class loaders.
 */
@ExtendWith(Gradle.class)
@Order(1) // The longest, which would otherwise run on alone at the end.
class GradleTest {
  private static final String RAN = "Running the properties";

  @TempDir Path temporary;

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void theCommandLineBuildsAndMergesThroughTheWrapper() throws Exception {
    Project project = Project.copy("frames", temporary);
    Gradle.wrap(project);
    Files.delete(project.path("pom.xml"));
    CommandLine.run(project, 0, "-Dpropcov.tries=50", "-Dpropcov.seed=42", "report");
    Files.move(project.path("build/propcov"), project.path("shard"));
    CommandLine.run(project, 0, "mutate", "-Dpropcov.tries=9").says("0 pseudo-tested");
    CommandLine.run(project, 0, "merge", "shard").says("FramesTest#roundTrips");
    Marks.assertHold(project.root, Gradle.report(project));

    String gradle = "-DPropCov.BuildSystem.ExtensionClass=Gradle";
    String[] flags = {"-DPropCov.LocalDirectory=.", "-DPropCov.MainJar=libs/frames.jar"};
    CommandLine.run(project, 0, gradle, flags[0], flags[1], "-Dpropcov.tries=9", "runmanual")
        .says("roundTrips passed (9 tries", "Coverage Summary Report Written to")
        .doesNotSay("does not exist");
  }

  @Test
  void addsTheProvedTestOfAnEndpoint() throws Exception {
    Project project = Project.copy("postage", temporary);
    String answer = project.read("answers/5-repaired.txt");
    try (ChatServer server = new ChatServer()) {
      server.answers("package rates; class Zones {}", "stop").answers(answer, "stop");
      project.edit(
          "build.gradle",
          "llm.replay = 'answers'",
          "llm { url = '" + server.url() + "'; model = 'tiny' }");
      Gradle.run(project, "propcovSuggest", "-Ppropcov.target=Zones", "-Ppropcov.apply=true")
          .succeeds();
      assertEquals("Bearer " + SuggestTest.KEY, server.requests.get(0).getString("authorization"));
    }
    assertEquals(answer, project.read("rates/src/test/java/rates/ZonesPropertyTest.java"));
    SuggestTest.assertKeyIsNowhere(project);
    assertEquals(
        "rates.Zones accepted: name-taken accepted",
        SuggestTest.outcomes(project, "build/propcov/suggest/0001/"));
  }

  @Test
  void givesMavensResultsForABuildThatIsUnchanged() throws Exception {
    Project project = Project.copy("frames", temporary);
    String[] report = {INIT, "propcovReport", "-Ppropcov.tries=50", "-Ppropcov.seed=42"};
    Gradle.run(project, INIT, "help").succeeds().doesNotSay("propcovRun");
    Gradle.run(project, report).succeeds().says("14 of 19").doesNotSay(":test\n");
    Marks.assertHold(project.root, Gradle.report(project));
    project.maven(Project.REPORT, "-Dpropcov.tries=50", "-Dpropcov.seed=42").succeeds();
    assertEquals(project.report().withoutTimes(), Gradle.report(project).withoutTimes());

    Gradle.run(project, report)
        .succeeds()
        .says("Reusing configuration cache", ":propcovRun UP-TO-DATE", ":propcovReport UP-TO-DATE");
    project.edit("src/main/java/frames/Frames.java", "(length < 128) {", "(length < 128) { /*!*/");
    Gradle.run(project, report).succeeds().says("Reusing configuration cache");
    assertTrue(project.read("build/propcov/report.json").contains("{ /*!*/"));

    project.edit("src/main/java/frames/Frames.java", "/*!*/", "");
    Gradle.run(project, INIT, "propcovReport", report[2], report[3], "-Ppropcov.incremental")
        .succeeds()
        .says("their last runs stand");
    Gradle.run(project, INIT, "propcovMerge", "-Ppropcov.from=build/propcov").succeeds();
    assertEquals(project.report().withoutTimes(), Gradle.report(project).withoutTimes());

    Gradle.run(project, INIT, "propcovReport", report[2], report[3], "-Ppropcov.formats=tyche")
        .succeeds();
    assertTrue(project.read("build/propcov/tyche.jsonl").contains("\"test_case\""));

    Files.copy(project.path("build/propcov/report.json"), project.path("baseline.json"));
    Gradle.run(project, INIT, "propcovCheck", report[2], "-Ppropcov.baseline=baseline.json")
        .succeeds()
        .says("check passed");
    Gradle.run(project, INIT, "propcovExplore", report[2], report[3], "-Ppropcov.budget=3")
        .succeeds()
        .says("fails for payload = an array of 128 elements");
    assertEquals("42", Gradle.report(project).property("roundTrips").getString("seed"));

    Gradle.run(project, INIT, "propcovReport", "propcovMatrix", report[2], report[3])
        .succeeds()
        .says("Tests: 2 (2 passed)");
    assertTrue(project.read("build/propcov/coverage.txt").contains("FramesTest#roundTrips, "));
    assertTrue(project.read("build/propcov/failing.patch").contains("roundTrips(new byte[128])"));

    Gradle.run(project, INIT, "propcovMutate", report[2]).succeeds().says("0 pseudo-tested");
    project.write(
        "src/test/java/frames/IdleTest.java",
        "package frames; class IdleTest { @net.jqwik.api.Property void idles() { Frames.encode(new byte[1]); } }");
    Gradle.run(
            project,
            INIT,
            "propcovCheck",
            "-Ppropcov.properties=idles",
            "-Ppropcov.maxPseudoTested=0")
        .fails()
        .says("Too many methods are pseudo-tested", "Frames.encode(byte[])");
    Gradle.run(project, INIT, "propcovReport", "-Ppropcov.trys=5")
        .fails()
        .says("did you mean propcov.tries?");
    Gradle.run(project, INIT, "propcovReport", "-Ppropcov.testTask=tset")
        .fails()
        .says("did you mean `test`?");
  }

  @Test
  void anIdeGetsEachFindingWithItsFileAndLine() throws Exception {
    Project project = Project.copy("frames", temporary);
    Gradle.runInIde(project, INIT, "propcovReport", "-Ppropcov.confirm=60", "-Ppropcov.seed=42")
        .succeeds()
        .says(
            project.path("src/main/java/frames/Frames.java")
                + ":13:5 | propcov | confirmed: length >= 128 was never true",
            " | FramesTest#roundTrips misses 3 lines behind it. No property covers them.",
            " | Widen the bound");
  }

  @Test
  void givesOneReportForSeveralProjects() throws Exception {
    Project project = cached("gradle-projects", "first");
    Gradle.run(project, ":pump:test", "--build-cache").succeeds();
    byte[] jacoco = Files.readAllBytes(project.path("pump/build/jacoco/test.exec"));
    Gradle.run(project, "propcovReport", "--build-cache", "--parallel")
        .succeeds()
        .doesNotSay("doFirst");
    Report report = Gradle.report(project);
    Marks.assertHold(project.root, report);
    assertEquals(
        "isLeftOutByAClosure=not-run isLeftOutByItsName=not-run isLeftOutByItsTag=not-run"
            + " neverSpills=passed rises=passed seesItsSettings=passed",
        report.statuses());
    assertEquals("pump", report.property("rises").getString("module"));
    assertFalse(Files.exists(project.path("pump/build/propcov")));
    assertArrayEquals(jacoco, Files.readAllBytes(project.path("pump/build/jacoco/test.exec")));

    // The root's minimum is 100, and that of pump 60.
    Gradle.run(project, "propcovCheck").succeeds().says("check passed").doesNotSay(RAN);
    Gradle.run(project, "propcovCheck", "-Ppropcov.minimum=90")
        .fails()
        .says("Reachable coverage is too low", "PumpTest#rises")
        .doesNotSay(RAN);

    Project elsewhere = cached("gradle-projects", "second");
    Gradle.run(elsewhere, "propcovReport", "--build-cache", "--no-configuration-cache")
        .succeeds()
        .says(":pump:propcovRun FROM-CACHE", "Task :propcovReport FROM-CACHE");
    assertEquals(report.properties, Gradle.report(elsewhere).properties);
  }

  @Test
  void runsPropertiesOnceFromTheKotlinDsl() throws Exception {
    Project project = Project.copy("junit4-only", temporary);
    Gradle.run(project, "check").succeeds().says("check passed").doesNotSay(":propertyTest");
    Report report = Gradle.report(project);
    Marks.assertHold(project.root, report);
    assertEquals(
        "curvesRaise=passed hasNoRunner=not-run isLeftOutByItsCategory=not-run lowScoresFail=passed",
        report.statuses());
    assertEquals(7, report.property("lowScoresFail").getInt("tries"));
    String ran = project.read("build/test-results/test/TEST-grades.GradesTest.xml");
    assertTrue(ran.contains("isNoProperty") && !ran.contains("lowScoresFail"), ran);
  }

  @Test
  void runsOrListsEveryTestTaskOfAProjectWithoutTheJavaPlugin() throws Exception {
    Project project = Project.copy("suites", temporary);
    Path lock = Files.createDirectories(project.path("build")).resolve(".propcov-build.lock");
    Build second;
    try (RandomAccessFile ofFirstBuild = new RandomAccessFile(lock.toFile(), "rw")) {
      ofFirstBuild.getChannel().lock();
      second = Gradle.run(project, INIT, "propcovReport");
      while (!second.output().contains("Waiting for another run")) {
        assertTrue(second.process.isAlive(), second::output);
        Thread.sleep(100);
      }
      assertFalse(second.output().contains(RAN));
    }
    second.succeeds().says("inSecondSuite passed");
    Marks.assertHold(project.root, Gradle.report(project));
    Gradle.run(project, INIT, "propcovReport", "-Ppropcov.testTask=slowTest")
        .succeeds()
        .says("inSecondSuite passed", "the task `jvmTest` has it: name that in propcov.testTask");
  }

  @Test
  void guardsTheSearchAndKeepsTheTasksSecrets() throws Exception {
    Project project = Project.copy("effects", temporary);
    try (Scratch scratch = new Scratch(project)) {
      String some = "-Ppropcov.properties=admits,strangersAreGuests";
      Gradle.run(
              project, INIT, "propcovExplore", some, "-Ppropcov.budget=1", "-Ppropcov.patch=false")
          .succeeds()
          .says("delete scratch/quota/bystander at Store.java:11")
          .doesNotSay("DUMMY");
      scratch.assertUnharmed();
      scratch.assertNoSecretIn("build");
    }
  }

  @Test
  void runsTestsThatAreAModuleOnTheModulePath() throws Exception {
    Project project = Project.copy("named-module", temporary);
    Gradle.run(project, INIT, "propcovReport", "-Ppropcov.isolation=property").succeeds();
    Marks.assertHold(project.root, Gradle.report(project));
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  @Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void neverReusesAFailureAndLeavesNoProcessWhenCancelled() throws Exception {
    Project project = cached("faults", "first");
    String[] failing = {INIT, "propcovReport", "--build-cache", "-Ppropcov.properties=fails"};
    Gradle.run(project, failing).fails().says("failing properties", "HalvesTest#fails for (10)");
    Gradle.run(project, failing).fails().says(RAN);
    Gradle.run(cached("faults", "second"), failing).fails().says(RAN, ":compileJava FROM-CACHE");
    String before = project.read("build/propcov/report.json");

    Path hanging = Files.createDirectories(project.path("target")).resolve("hanging");
    Build build = Gradle.run(project, INIT, "propcovReport", "-Ppropcov.properties=hangs");
    while (hanging.toFile().length() == 0) {
      assertTrue(build.process.isAlive(), build::output);
      Thread.sleep(100);
    }
    build.process.destroy();
    build.fails();
    long start = System.nanoTime();
    try (RandomAccessFile file = new RandomAccessFile(hanging.toFile(), "rw")) {
      file.getChannel().lock();
    }
    assertTrue(System.nanoTime() - start < 30e9, "the test JVM outlived the build");
    Gradle.awaitIdle();
    assertEquals(before, project.read("build/propcov/report.json"));
  }

  /** A copy whose build cache is empty at first, and shared with this test's other copies. */
  private Project cached(String sample, String place) throws Exception {
    Project project = Project.copy(sample, Files.createDirectory(temporary.resolve(place)));
    String cache = "buildCache { local { directory = file('../../cache') } }\n";
    project.write("settings.gradle", project.read("settings.gradle") + cache);
    return project;
  }
}
