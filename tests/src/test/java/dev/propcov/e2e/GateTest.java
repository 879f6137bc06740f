package dev.propcov.e2e;

import static dev.propcov.e2e.SuggestTest.assertHolds;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The check fails when it has lost sight of something, and passes when nothing is harmed. */
class GateTest {
  private static final String MAIN = "src/main/java/fees/Fees.java";
  private static final String TEST = "src/test/java/fees/FeesTest.java";
  private static final String FILE = "propcov-baseline.json";
  private static final String BASELINE = "baseline=" + FILE;
  private static final String UPDATE = "updateBaseline=true";
  private static final String PASSED = "The coverage check passed";
  private static final String IMPORTS =
      "package fees;\nimport net.jqwik.api.*;\nimport net.jqwik.api.constraints.*;\n";

  private Core core;
  private Project project;

  @BeforeEach
  void copy(@TempDir Path temporary) throws Exception {
    core = new Core("fees", temporary);
    project = core.project;
  }

  @Test
  void aWrittenBaselineIsStableAndNamesWhatIsNewlyMissed() throws Exception {
    core.run("check", UPDATE).succeeds().says("Wrote the baseline " + FILE);
    String written = project.read(FILE);
    Files.delete(project.path(FILE));
    project.edit(MAIN, "public final", "\n\npublic final");
    core.run("report", UPDATE).succeeds();
    assertEquals(written, project.read(FILE));

    project.edit(TEST, "max = 5000", "max = 500");
    project.edit(TEST, "positive", "isPositive");
    core.run("check", BASELINE, "formats=html,markdown")
        .fails()
        .says("is FeesTest#positive in the baseline", MAIN + ":10  int extra = amount / 100;");
    for (String page : new String[] {"summary.md", "index.html"}) {
      assertHolds(
          project.read("target/propcov/" + page),
          "The check failed",
          "2 lines are no longer covered by 1 property");
    }
    assertEquals(written, project.read(FILE));
  }

  @Test
  void newCodeIsJudgedByTheSuiteAndAPlantedBugIsNotBlamedOnTheTests() throws Exception {
    String door =
        "package fees;\npublic class Fees {\n  static int pin(int n) {\n    n++;\n"
            + "    if (n >= 3) {\n      return 1;\n    }\n    return 0;\n  }\n}";
    String property =
        "@Property void %s(@ForAll @IntRange(min = %d, max = %d) int n) { Fees.pin(n); }\n";
    String two = String.format(property, "early", 0, 1) + String.format(property, "late", 3, 50);
    project.write(MAIN, door);
    project.write(TEST, IMPORTS + "class FeesTest {\n" + two + "}");
    core.run("check", UPDATE).succeeds();
    project.commit();

    project.edit(MAIN, "n++;\n", "n++;\n    if (n == 2) {\n      n--;\n    }\n");
    project.edit(MAIN, "  }\n}", "  }\n  static int left(int n) {\n    return 3 / n;\n  }\n}");
    String unreached = "No property can reach 1 new or changed line of Fees.left(int)";
    core.run("check", BASELINE, "since=HEAD", "minimum=100", "formats=markdown,sarif")
        .succeeds()
        .says(unreached + ", at " + MAIN + ":14", PASSED);
    assertHolds(project.read("target/propcov/summary.md"), unreached);
    assertHolds(project.read("target/propcov/propcov.sarif"), unreached, "unreached-new-code");
    core.run("check", BASELINE, "failOnUnreached=true", "incremental=true").fails().says(unreached);

    project.write(MAIN, door.replace("n >= 3", "n == 3"));
    core.run("check", BASELINE)
        .fails()
        .says("after a change to the main code", "lost by FeesTest#late", "look for a bug")
        .doesNotSay("generator");
  }

  @Test
  void aFileThatTheTestsReadIsReadAgain() throws Exception {
    project.write("limit.txt", "");
    project.edit(
        TEST, "return Fees", "return new java.io.File(\"limit.txt\").length() == 0 && Fees");
    core.run("check", "minimum=80").succeeds();
    project.write("limit.txt", "150");
    core.run("check", "minimum=80").fails().says("There are failing properties");
  }

  @Test
  void whatLeavesNothingToJudgeIsAnError() throws Exception {
    core.run("report").succeeds();
    String report = project.read("target/propcov/report.json");
    project.write(FILE, report.replace("\"module\": \"fees\"", "\"module\": \"old\""));
    core.run("check", BASELINE).fails().says("which has them in the module old").doesNotSay(PASSED);
    for (String own : new String[] {"target/propcov", "src/../target/propcov/report.json"}) {
      core.run("check", "baseline=" + own).fails().says("each run replaces that report folder");
    }
    core.run("check", "minimum=FeeTest#*=90").fails().says("`FeeTest#*` matches no property");

    project.write(FILE, report);
    project.write(TEST, "package fees; class FeesTest {}");
    core.run("check", BASELINE, "minimum=90").fails().says("All properties of the baseline");
    core.run("check", "minimum=90", "includes=fees.{Fees,Tax},q.*")
        .fails()
        .says("`q.*` matches no main class")
        .doesNotSay("Tax");
  }

  @Test
  void sinceSeesAGeneratorAndItsConstantButNotTheirNeighbours() throws Exception {
    project.write(
        "src/test/java/fees/Limits.java",
        "package fees;\nclass Limits {\n  static final int MOST = 5000;\n}");
    project.write(
        TEST,
        IMPORTS
            + "class FeesTest {\n"
            + "  @Provide Arbitrary<Integer> amounts() {\n"
            + "    return Arbitraries.integers().between(0, 5001);\n  }\n"
            + "  @Property(tries = 50) void provided(@ForAll(\"amounts\") int n) { Fees.fee(n); }\n"
            + "  @Property(tries = 50) void bounded(@ForAll @IntRange(max = Limits.MOST) int n) { Fees.fee(n); }\n"
            + "  @Property(tries = 50) void annotated(@ForAll @IntRange(max = 5002) int n) { Fees.fee(n); }\n"
            + "  @Property(tries = 50) void legacy(@ForAll @IntRange(max = 9) int n) { Fees.fee(n); }\n}");
    core.run("check", UPDATE).succeeds();
    project.commit();
    project.edit("src/test/java/fees/Limits.java", "5000", "500");
    project.edit(TEST, "5001", "501");
    project.edit(TEST, "5002", "502");
    Core.Run run = core.run("check", BASELINE, "since=HEAD", "minimum=90").fails();
    for (String name : new String[] {"provided", "bounded", "annotated"}) {
      run.says(name + " covers 2 of 4 reachable lines (50.0%), under the minimum");
    }
    run.says(
            "2 lines are no longer covered by 3 properties, after a change to the tests",
            "lost by FeesTest#annotated, FeesTest#bounded, FeesTest#provided\n")
        .doesNotSay("legacy covers");
  }

  @Test
  void sinceSeesSourcesOutsideTheRootWithAnyLineEndsAndAttributes() throws Exception {
    project.edit(TEST, "max = 5000", "max = 500");
    project.edit(MAIN, "\n", "\r");
    project.write(".gitattributes", "*.java -diff\n");
    project.write("build/pom.xml", "");
    project.commit();
    project.edit(MAIN, "amount / 100", "amount / 50");
    core.root = project.path("build");
    core.run("check", "minimum=90", "since=HEAD").fails().says("covers 0 of 1 changed lines");
  }

  @Test
  void severalSeedsServeAsABaselineAndTheirLostFilesAreNoticed() throws Exception {
    project.edit(MAIN, "amount > 1000", "amount % 3 == 0");
    project.edit(TEST, "tries = 50", "tries = 1, edgeCases = net.jqwik.api.EdgeCasesMode.NONE");
    for (String seed : new String[] {"1", "2"}) {
      core.run("report", "seed=" + seed).succeeds();
      project.keepReport("runs/" + seed);
    }
    Files.delete(project.path("target/propcov-data/result/exec/0.body.exec"));
    core.run("report", "seed=2", "incremental=true").succeeds().says("Running the properties");
    assertEquals(
        new Report(project.path("runs/2")).withoutTimes(), project.report().withoutTimes());

    core.run("merge", "from=runs").succeeds();
    assertEquals(0, project.report().property("positive").getObject("lines").getInt("missed"));
    project.write(FILE, project.read("target/propcov/report.json"));
    core.run("check", BASELINE).succeeds().says("with another seed of the baseline", PASSED);

    project.write("runs/2/results/0/exec/0.body.exec", "");
    core.run("merge", "from=runs").fails().says("0.body.exec is empty");
  }

  @Test
  void aLazyCacheFailsNoCheckWhoeverFillsIt() throws Exception {
    project.write(
        MAIN,
        "package fees;\npublic class Fees {\n  static int[] table;\n  static int fee(int n) {\n"
            + "    if (table == null) {\n      table = new int[10];\n    }\n    return table[n];\n  }\n}");
    String property = "@Property void %s(@ForAll @IntRange(max = 9) int n) { Fees.fee(n); }\n";
    String two = String.format(property, "a") + String.format(property, "b");
    project.write(TEST, IMPORTS + "class FeesTest {\n" + two + "}");
    core.run("report", "forks=2").succeeds();
    project.write(FILE, project.read("target/propcov/report.json"));
    core.run("check", BASELINE, "tries=20").succeeds().says("1 of its missed lines alone", PASSED);
  }

  @Test
  void aSecondRunWaitsForTheFirst() throws Exception {
    project.edit(
        TEST,
        "    return Fees",
        "new java.io.File(\"started\").mkdir();"
            + "while (!new java.io.File(\"go\").exists()) java.util.concurrent.locks.LockSupport.parkNanos(9_000_000);"
            + "return Fees");
    FutureTask<Core.Run> first = new FutureTask<>(() -> core.run("check", "minimum=90"));
    new Thread(first).start();
    try {
      while (!Files.exists(project.path("started"))) {
        assertFalse(first.isDone());
        Thread.sleep(50);
      }
      core.whenLogged("Waiting for another run", () -> project.path("go").toFile().mkdir());
      core.run("check", "minimum=90", "incremental=true")
          .succeeds()
          .says("Waiting for another run", "is up to date");
    } finally {
      Files.createDirectories(project.path("go"));
    }
    first.get().succeeds().says(PASSED);
  }
}
