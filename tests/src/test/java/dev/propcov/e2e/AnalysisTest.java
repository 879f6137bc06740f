package dev.propcov.e2e;

import static dev.propcov.e2e.Project.REPORT;
import static java.util.Arrays.asList;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.grack.nanojson.JsonArray;
import com.grack.nanojson.JsonObject;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The analyses, judged by marked programs and by what random programs really run. */
class AnalysisTest {
  private static final int PROGRAMS = Integer.getInteger("e2e.programs", 60);

  @TempDir Path temporary;

  @Test
  void everyRuleGivesItsLinesTheirStates() throws Exception {
    Project project = Project.copy("analysis", temporary);
    project.maven(REPORT, "-Dpropcov.tries=40", "-Dpropcov.seed=1").succeeds();
    project.assertMarksHold();
    JsonObject enums = project.report().property("enums");
    assertEquals("precise", enums.getString("analysis"));
    assertTrue(enums.toString().contains("the switch's value is LOW or MIDDLE"), enums::toString);
    assertEquals("n < 0 was never true", gaps(project, "caught").get(0));
    assertEquals(
        asList(
            "names was always empty",
            "counts was always empty",
            "names.containsAll(asList(\"a\", \"b\")) was never true, and names.contains(format(\"%n\")) was never true",
            "names.contains(...) was never true"),
        gaps(project, "worded"));
  }

  private static List<String> gaps(Project project, String property) throws Exception {
    return project.report().property(property).getArray("gaps").stream()
        .map(gap -> ((JsonObject) gap).getString("outcome"))
        .collect(toList());
  }

  @Test
  void theSimpleAnalysisKnowsWhatThrowsAndCanBeToldWhatCounts() throws Exception {
    Project project = Project.copy("analysis", temporary);
    String[] rta = {REPORT, "-Dpropcov.analysis=rta", "-Dpropcov.tries=20", "-Dpropcov.seed=1"};
    project.maven(rta).succeeds();
    Report report = project.report();
    for (JsonObject property : report.properties) {
      boolean computesAName = property.getString("id").contains("#byName");
      assertEquals(computesAName, property.getInt("surprises") > 0, property.getString("id"));
    }
    // A second pass counts what lies behind a surprise.
    assertEquals(1, report.property("byName").getObject("lines").getInt("missed"));
    assertEquals(3, lines(report.property("uncaught"), "throw"));
    assertEquals(0, lines(report.property("caught"), "throw"));

    project
        .maven(
            REPORT,
            "-Dpropcov.analysis=cha",
            "-Dpropcov.properties=*#uncaught,*#mocked",
            "-Dpropcov.countThrow=true",
            "-Dpropcov.excludes=rules.Reflective")
        .succeeds();
    assertEquals(3, project.report().property("uncaught").getObject("lines").getInt("missed"));
    assertTrue(report.property("mocked").getObject("files").has("rules/Reflective.java"));
    assertFalse(
        project.report().property("mocked").getObject("files").has("rules/Reflective.java"));
  }

  @Test
  void noLineThatRanWasRuledOut() throws Exception {
    Project project = Project.copy("frames", temporary);
    StringBuilder test = new StringBuilder("package generated;\nimport net.jqwik.api.*;\n");
    test.append("class GeneratedTest {\n");
    for (int seed = 0; seed < PROGRAMS; seed++) {
      ProgramGenerator generator = new ProgramGenerator(seed);
      project.write("src/main/java/generated/" + generator.name() + ".java", generator.program());
      test.append("@Property void runs" + seed + "(@ForAll int a, @ForAll int b) {\n")
          .append("try { " + generator.name() + ".run(a, b); } catch (RuntimeException e) {}\n}\n");
    }
    project.write("src/test/java/generated/GeneratedTest.java", test + "}\n");
    project
        .maven(
            REPORT,
            "-Dpropcov.properties=GeneratedTest#*",
            "-Dpropcov.tries=300",
            "-Dpropcov.seed=1")
        .succeeds();

    int covered = 0;
    int constant = 0;
    for (JsonObject property : project.report().properties) {
      assertEquals("precise", property.getString("analysis"), property.getString("id"));
      assertEquals(0, property.getInt("surprises"), property.getString("id"));
      covered += property.getObject("lines").getInt("covered");
      constant += lines(property, "constant");
    }
    assertTrue(covered > 20 * PROGRAMS, "only " + covered + " lines ran");
    assertTrue(constant > 10 * PROGRAMS, "only " + constant + " lines were ruled out");
  }

  private static int lines(JsonObject property, String exclusion) {
    int count = 0;
    for (Object file : property.getObject("files").values()) {
      JsonObject excluded = ((JsonObject) file).getObject("excluded", new JsonObject());
      count += excluded.getArray(exclusion, new JsonArray()).size();
    }
    return count;
  }
}
