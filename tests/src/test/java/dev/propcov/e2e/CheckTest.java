package dev.propcov.e2e;

import static dev.propcov.e2e.Project.CHECK;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The gates: minimum, baseline and changed lines. */
class CheckTest {
  private static final String MAIN = "src/main/java/frames/Frames.java";
  private static final String UP_TO_DATE = "is up to date";

  @TempDir Path temporary;

  @Test
  void reusesAResultOnRequestAndHoldsItToTheMinimumAndTheBaseline() throws Exception {
    Core core = new Core("frames", temporary);
    Project project = core.project;
    core.run("check", "minimum=90")
        .fails()
        .says("Reachable coverage is too low", "FramesTest#roundTrips covers", "minimum of 90%")
        .doesNotSay("failing properties", UP_TO_DATE);
    String seed = project.report().property("roundTrips").getString("seed");
    project.write("baseline.json", project.read("target/propcov/report.json"));

    core.run("check", "minimum=90,roundTrips=50", "baseline=baseline.json", "incremental=true")
        .succeeds()
        .says(UP_TO_DATE, "check passed");

    project.edit("src/test/java/frames/FramesTest.java", "min = 1, max = 100", "min = 1, max = 9");
    project.edit(MAIN, "frame.write(0x80 | high);", "high |= 0x80;\n frame.write(high);");
    core.run("check", "baseline=baseline.json")
        .fails()
        .says("FramesTest#roundTrips covers", "and in the baseline")
        .doesNotSay(UP_TO_DATE, "checksumSeesAFlippedBit covers");
    assertEquals(seed, project.report().property("roundTrips").getString("seed"));
  }

  @Test
  void narrowsGapsAndTheMinimumToChangedLines() throws Exception {
    Project project = Project.copy("frames", temporary);
    project.commit();
    project.edit(MAIN, "| frame[1];", "| frame[1] & 0xFF;");
    project.edit(MAIN, "int start = 1;", "int start = +1;");
    project
        .maven(CHECK, "-Dpropcov.since=HEAD", "-Dpropcov.minimum=60")
        .fails()
        .says("The suite covers 1 of 2 changed lines", "within the reach of FramesTest#roundTrips")
        .doesNotSay("reach of FramesTest#checksumSeesAFlippedBit");
    assertEquals(1, project.report().property("roundTrips").getArray("gaps").size());

    project.maven(Project.goal("matrix")).succeeds();
    String detail = project.report().property("roundTrips").getString("detail");
    String page = project.read("target/propcov/" + detail.replace(".json", ".html"));
    assertTrue(page.contains("covered by nothing"));
    assertEquals(1, page.split("class=\"card gap\"", -1).length - 1);
  }
}
