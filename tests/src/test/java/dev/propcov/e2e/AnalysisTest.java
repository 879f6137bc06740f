package dev.propcov.e2e;

import static dev.propcov.e2e.Project.CHECK;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.grack.nanojson.JsonObject;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a build passes to the analysis, and tells of it. Its rules are tested in rust/coverage. */
class AnalysisTest {
  @TempDir Path temporary;

  /** The fixtures in rust/coverage are compiled for a Java that needs no accessors. */
  @Test
  void aSentenceLeavesOutTheAccessorsOfJava8() throws Exception {
    Core core = new Core("frames", temporary);
    core.project.write(
        "src/main/java/frames/Outer.java",
        "package frames; class Outer { private int cursor; Outer(int n) { cursor = n; }\n"
            + "private class Inner { boolean isFar() {\nif (cursor > 99)\nreturn true;\nreturn false; } }\n"
            + "int check() {\nif (new Inner().isFar())\nreturn 1;\nreturn 0; } }");
    core.project.write(
        "src/test/java/frames/OuterTest.java",
        "package frames; import net.jqwik.api.*; class OuterTest { @Property void near("
            + "@ForAll @net.jqwik.api.constraints.IntRange(max = 9) int n) { new Outer(n).check(); } }");
    core.run("report", "properties=near").succeeds();
    SuggestTest.assertHolds(
        core.project.read("target/propcov/report.json"),
        "\"cursor > 99 was never true",
        "\"new Inner().isFar() was never true");
  }

  @Test
  void theOptionsReachTheAnalysisAndItsSurprisesReachTheUser() throws Exception {
    Project project = Project.copy("frames", temporary);
    project.write(
        "src/main/java/frames/Named.java",
        "package frames; public class Named { public static int check(int n) {\n"
            + "if (n < 0)\nthrow new IllegalStateException();\n"
            + "return n; } } // propcov:ignore always runs");
    project.write(
        "src/test/java/frames/NamedTest.java",
        "package frames; import net.jqwik.api.*; class NamedTest {\n"
            + "@Property void byName(@ForAll char c) throws Exception {\n"
            + "Class.forName(new String(\"frames.\") + \"Named\")"
            + ".getMethod(\"check\", int.class)"
            + ".invoke(null, (int) c); } }");
    String caveat = "1 property ran 2 lines that the analysis had ruled out";
    project
        .maven(
            CHECK,
            "-Dpropcov.minimum=90",
            "-Dpropcov.tries=20",
            "-Dpropcov.formats=markdown",
            "-Dpropcov.analysis=rta",
            "-Dpropcov.countThrow=true",
            "-Dpropcov.excludes=frames.Frames")
        .fails()
        .says("frames/Named.java:4: propcov:ignore matches nothing")
        .says("Note: " + caveat, "(66.6%), under the minimum of 90%\n[ERROR] Note: " + caveat);

    JsonObject byName = project.report().property("byName");
    assertEquals("rta", byName.getString("analysis"));
    assertEquals(1, byName.getObject("lines").getInt("missed"));
    assertFalse(
        project.report().property("roundTrips").getObject("files").has("frames/Frames.java"));

    assertTrue(project.read("target/propcov/summary.md").contains(caveat));
  }
}
