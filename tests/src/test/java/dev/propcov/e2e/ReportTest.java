package dev.propcov.e2e;

import static dev.propcov.e2e.Project.REPORT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.grack.nanojson.JsonObject;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The report goal on ordinary projects, and on bad input. */
class ReportTest {
  @TempDir Path temporary;

  @Test
  void pointsAtTheBranchThatHidesTheBug() throws Exception {
    Project project = Project.copy("frames", temporary);
    project.write("target/propcov/stale.html", "");
    project
        .maven(REPORT, "-Dpropcov.tries=50", "-Dpropcov.seed=42", "-Dpropcov.confirm=30")
        .succeeds()
        .says(project.path("src/main/java/frames/Frames.java") + ":[13,5]", "if (length < 128)");
    project.assertMarksHold();
    JsonObject property = project.report().property("roundTrips");
    assertEquals(50, property.getInt("tries"));
    assertEquals("42", property.getString("seed"));
    String stem = property.getString("detail").replaceAll("^properties/|\\.json$", "");
    assertTrue(Files.size(project.path("target/propcov/exec/" + stem + ".body.exec")) > 0);
    assertTrue(Files.exists(project.path("target/propcov/index.html")));
    assertFalse(Files.exists(project.path("target/propcov/stale.html")));

    project.edit(
        "src/test/java/frames/FramesTest.java", "@Size(max = 100)", "@Size(min = 128, max = 200)");
    project.write(
        "settings.xml",
        "<settings><pluginGroups><pluginGroup>dev.propcov</pluginGroup></pluginGroups></settings>");
    project
        .maven("propcov:report", "--global-settings", "settings.xml")
        .fails()
        .says("There are failing properties", "FramesTest#roundTrips for (");
    assertEquals("checksumSeesAFlippedBit=passed roundTrips=failed", project.report().statuses());
  }

  @Test
  void runsJunitQuickcheckWithNoPlatform() throws Exception {
    Project project = Project.copy("junit4-only", temporary);
    project.maven(REPORT, "-Dpropcov.tries=7").succeeds().says("@RunWith", "default includes");
    project.assertMarksHold();
    assertEquals(
        "curvesRaise=passed hasNoRunner=not-run isLeftOutByItsCategory=not-run lowScoresFail=passed",
        project.report().statuses());
    assertEquals(7, project.report().property("lowScoresFail").getInt("tries"));
  }

  @Test
  void explainsWhyNothingRan() throws Exception {
    Core core = new Core("frames", temporary);
    Project project = core.project;
    core.run("report", "properties=FramesTest#roundTrip")
        .fails()
        .says("matches no property; nearest: FramesTest#roundTrips");

    project.edit("src/test/java/frames/FramesTest.java", "@Property", "");
    core.run("report").succeeds().says("No properties", "Looked for", "jqwik");
    assertEquals("", project.report().statuses());
  }

  @Test
  void explainsBadInput() throws Exception {
    Project project = Project.copy("frames", temporary);
    project.write("broken.jar", "not a jar");
    project
        .maven(REPORT, "-Dmaven.test.additionalClasspath=broken.jar")
        .fails()
        .says(project.path("broken.jar").toString());

    project.edit(
        "pom.xml",
        "</plugins>",
        "<plugin><groupId>dev.propcov</groupId><artifactId>propcov-maven-plugin</artifactId>"
            + "<configuration><trys>5</trys></configuration></plugin></plugins>");
    project.maven(REPORT).fails().says("did you mean propcov.tries?");
  }
}
