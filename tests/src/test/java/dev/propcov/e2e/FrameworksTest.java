package dev.propcov.e2e;

import static dev.propcov.e2e.Project.REPORT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.grack.nanojson.JsonObject;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Properties that are plain calls, those of fuzzers, and a framework that the build adds. */
class FrameworksTest {
  @TempDir Path temporary;

  @Test
  void findsTheLambdasOfCheckingCalls() throws Exception {
    Project project = Project.copy("plain-calls", temporary);
    project
        .maven(REPORT, "-Dpropcov.maxRuntime=60")
        .succeeds()
        .says("vavr: ran as it is written, without maxRuntime");
    project.assertMarksHold();
    Report report = project.report();
    assertEquals(9, report.properties.size());
    assertEquals(80, report.property("vavr").getInt("tries"));
    assertEquals("jqwik2", report.property("verified").getString("framework"));
    JsonObject observed = report.property("twice").getObject("observed");
    assertEquals("zones", observed.getArray("parameters").getObject(1).getString("name"));
  }

  @Test
  @EnabledIfSystemProperty(
      named = "e2e.slow",
      matches = "true",
      disabledReason = "Each proof compiles Kotlin, so bin/test-versions runs it")
  void patchesTestsInKotlin() throws Exception {
    Project project = Project.copy("kotest", temporary);
    project
        .maven(Project.goal("explore"), "-Dpropcov.seed=1", "-Dpropcov.searchTries=1000")
        .succeeds();
    String failing = project.read("target/propcov/failing.patch");
    assertTrue(failing.contains("test(\"codes for boat 48151623\")"), failing);
    String fix = project.read("target/propcov/fix.patch");
    assertTrue(fix.contains("Gate.SPARE") && fix.contains("Arb.int(), 0..20)"), fix);
  }

  @Test
  void findsKotestChecksInMethodsAndSpecs() throws Exception {
    Project project = Project.copy("kotest", temporary);
    project
        .maven(
            Project.goal("explore"),
            "-Dpropcov.seed=1",
            "-Dpropcov.searchTries=1000",
            "-Dpropcov.patch=false",
            "-Dpropcov.forks=2")
        .succeeds()
        .says("LockTest#codes fails for boat = 48151623")
        .doesNotSay("left threads")
        .doesNotSay("-g");
    project.assertMarksHold();
    JsonObject property = project.report().property("checksAll");
    assertTrue(property.getInt("discarded") > 0);
    assertEquals(0, property.getInt("shrinking"));
    Report report = project.report();
    assertEquals("skipped", report.property("level--waits").getString("status"));
    assertEquals(20, report.property("prices").getInt("tries"));
    assertEquals(40, report.property("halvesBy*").getInt("tries"));
    JsonObject gap = report.property("reads").getArray("gaps").getObject(0);
    assertEquals("gauge == Empty was never true", gap.getString("outcome"));
    gap = report.property("steps").getArray("gaps").getObject(0);
    assertEquals("the lambda at line 38 was never called", gap.getString("outcome"));
    assertEquals(20, report.property("never").getInt("tries"));
    assertEquals(0, report.property("never").getInt("shrinking"));
    for (String concurrent : new String[] {"fills", "drains", "leaks"}) {
      assertEquals(20, report.property(concurrent).getInt("tries"), concurrent);
    }
    assertEquals(29, report.properties.size());
    assertEquals(
        String.join(
            "\n",
            "codes: counterexample",
            "lists: confirmed, locks.Gate.SPARE past of at LockTest.kt:17",
            "nests: confirmed, 701 past int at LockTest.kt:15",
            "soft: counterexample",
            "suspends: confirmed, 701 past int at LockTest.kt:16",
            "twice: confirmed, confirmed, 45 past az at LockTest.kt:13, 12 past list at LockTest.kt:12"),
        GeneratorsTest.searched(project.report(), "locks."));
  }
}
