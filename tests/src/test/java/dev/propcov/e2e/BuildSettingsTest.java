package dev.propcov.e2e;

import static dev.propcov.e2e.Project.REPORT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Builds whose tests need more than a class path. */
class BuildSettingsTest {
  @TempDir Path temporary;

  @Test
  void followsSurefireAndLeavesTheBuildsJacocoAlone() throws Exception {
    Project project = Project.copy("surefire-settings", temporary);
    StringBuilder longerThanACommandLine = new StringBuilder();
    for (int index = 0; index < 200; index++) {
      String folder = String.format("%1$0240d/%1$0240d/%1$0240d", index);
      Files.createDirectories(project.path(folder));
      longerThanACommandLine.append("<element>").append(folder).append("</element>");
    }
    project.edit("pom.xml", "<element>", longerThanACommandLine + "<element>");
    project.write("target/jacoco.exec", "the build's own");
    project
        .maven(REPORT)
        .succeeds()
        .says("rerunFailingTestsCount=2 is not honoured", "outside Surefire's default includes");
    project.assertMarksHold();
    assertEquals(
        "hasNoAssertions=passed isLeftOutAsStatic=not-run isLeftOutByItsName=not-run"
            + " isLeftOutByItsTag=not-run runsWithItsOuterClass=passed seesItsSettings=passed",
        project.report().statuses());
    assertEquals("the build's own", project.read("target/jacoco.exec"));
  }

  @Test
  void runsSuitesAndOnRequestFailsafe() throws Exception {
    Project project = Project.copy("suites", temporary);
    project.maven(REPORT, "-Dloop=${loop}").succeeds().says("Failsafe's execution `it` has it");
    project.assertMarksHold();

    project
        .maven(REPORT, "-Dpropcov.testTask=it")
        .fails()
        .says("half \\ud800 and \\u0000")
        .doesNotSay("\0");
    assertEquals(
        "garbles=failed inJunit4Suite=not-run inPlatformSuite=not-run seesItsFork=passed",
        project.report().statuses());
  }

  @Test
  void usesTheModulePathAndGivesALazyCacheAJvmForEachProperty() throws Exception {
    Project project = Project.copy("named-module", temporary);
    project.maven(REPORT, "-Dpropcov.isolation=property").succeeds();
    project.assertMarksHold();
  }

  @Test
  void measuresTheOriginalsOfClassesThatAreInstrumentedInPlace() throws Exception {
    Project project = Project.copy("odd-classes", temporary);
    String oven = "target/classes/oven/Oven.class";
    project.maven(REPORT).succeeds();
    project.assertMarksHold();
    assertTrue(project.read("target/propcov/report.json").contains("°C"));
    assertFalse(project.read(oven).contains("jacoco"), "the next build must find it as it was");
    assertFalse(Files.exists(project.path("target/jacoco.exec")));

    project.maven("test", REPORT.replace(":report", ":test")).succeeds();
    project.assertMarksHold();
    assertTrue(project.read(oven).contains("jacoco"), "within a build, the build restores it");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void runsTestsOnTheToolchainsJdk() throws Exception {
    Project project = Project.copy("frames", temporary);
    String java = System.getProperty("e2e.java") + "/bin/java";
    project.write("jdk/bin/java", "#!/bin/sh\ntouch toolchain-ran\nexec '" + java + "' \"$@\"\n");
    assertTrue(project.path("jdk/bin/java").toFile().setExecutable(true));
    project.write(
        "toolchains.xml",
        "<toolchains><toolchain><type>jdk</type><provides><vendor>script</vendor></provides>"
            + "<configuration><jdkHome>"
            + project.path("jdk")
            + "</jdkHome></configuration>"
            + "</toolchain></toolchains>");
    project.edit(
        "pom.xml",
        "<version>3.5.4</version>",
        "<version>3.5.4</version><configuration><jdkToolchain><vendor>script</vendor></jdkToolchain></configuration>");
    for (String part : new String[] {"lib", "release"}) {
      Files.createSymbolicLink(
          project.path("jdk/" + part), project.path(System.getProperty("e2e.java")).resolve(part));
    }
    project.maven(REPORT, "--toolchains", "toolchains.xml").succeeds();
    project.assertMarksHold();
    assertTrue(Files.exists(project.path("toolchain-ran")));
  }
}
