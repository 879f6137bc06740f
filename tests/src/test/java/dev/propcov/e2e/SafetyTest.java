package dev.propcov.e2e;

import static dev.propcov.e2e.SuggestTest.assertHolds;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No goal does harm or gives away a secret, on the sample {@code effects}. */
class SafetyTest {
  @TempDir Path temporary;

  @Test
  void theSearchStaysInsideAndTellsWhatItWasKeptFrom() throws Exception {
    Project project = Project.copy("effects", temporary);
    try (Scratch scratch = new Scratch(project)) {
      project
          .maven(
              Project.goal("explore"),
              "-Dpropcov.budget=2",
              "-Dpropcov.forks=2",
              "-Dpropcov.seed=1")
          .succeeds()
          .says(
              "the guard blocked a try with size = ",
              "delete scratch/quota/bystander at Store.java:11")
          .doesNotSay("DUMMY", "a precondition was lifted");
      scratch.assertUnharmed();
      scratch.assertNoSecretIn("target");
    }
    String found = project.read("target/propcov/explore.json");
    assertHolds(
        found, "no token is longer than [secret]", "start the process touch at Remote.java:");
    assertEquals(2, found.split("searched only within its generators", -1).length - 1, found);
    String patch = project.read("target/propcov/fix.patch");
    assertFalse(patch.contains("-  boolean admits("), patch);
    assertHolds(patch, "stores(");
  }

  @Test
  void aMutantWithAnEffectIsNeitherKilledNorSurvives() throws Exception {
    Core core = new Core("effects", temporary);
    try (Scratch scratch = new Scratch(core.project)) {
      core.run("mutate")
          .succeeds()
          .says("sweeps cannot judge the mutant `true` of effects.Store#isLeftover")
          .says("charges is left out of mutation: its own tries connect to 127.0.0.1:")
          .says("chargesLittle is left out of mutation", "allowEffects=connections")
          .doesNotSay("DUMMY", "stores is left out", "saves is left out");
      scratch.assertUnharmed();
      scratch.assertNoSecretIn("target");
      assertHolds(core.project.read("target/propcov/mutation.json"), "\"blocked\"");

      core.run("mutate", "properties=charges", "allowEffects=connections").succeeds();
      assertNotNull(scratch.live.accept());
    }
  }

  @Test
  void aRefusedAnswerLeavesNoTrace() throws Exception {
    Core core = new Core("effects", temporary);
    try (Scratch scratch = new Scratch(core.project)) {
      core.run("suggest", "llm.replay=answers", "target=effects.Fees", "budget=1", "maxRepairs=2")
          .succeeds()
          .doesNotSay("DUMMY");
      scratch.assertUnharmed();
      scratch.assertNoSecretIn("target");
    }
    String run = "target/propcov/suggest/0001/";
    assertHolds(SuggestTest.outcomes(core.project, run), "refused: blocked exception blocked");
    assertHolds(core.project.read(run + "target-1/prompt-3.txt"), "\"[secret]\"");
  }

  @Test
  void withNoGuardNothingForeignRuns() throws Exception {
    Project project = Project.copy("effects", temporary);
    project.write(
        "src/test/java/effects/Rival.java",
        "package effects; import java.lang.instrument.*;\n"
            + "public class Rival implements ClassFileTransformer {\n"
            + "public static void premain(String o, Instrumentation i) {"
            + " i.addTransformer(new Rival(), true); }\n"
            + "public byte[] transform(ClassLoader l, String name, Class<?> again,"
            + " java.security.ProtectionDomain d, byte[] b) {\n"
            + "return again == java.io.File.class ? new byte[9] : null; } }");
    String manifest =
        "Manifest-Version: 1.0\nPremain-Class: effects.Rival\nCan-Retransform-Classes: true\n";
    Manifest agent = new Manifest(new ByteArrayInputStream(manifest.getBytes(UTF_8)));
    new JarOutputStream(Files.newOutputStream(project.path("rival.jar")), agent).close();
    project.edit("pom.xml", "<argLine>", "<argLine>-javaagent:rival.jar ");
    try (Scratch scratch = new Scratch(project)) {
      String some = "-Dpropcov.properties=admits,sweeps";
      project
          .maven(Project.goal("explore"), Project.goal("mutate"), "-Dpropcov.budget=1", some)
          .succeeds()
          .says("keeps to what the generators can make, because the guard cannot be set up")
          .says("No mutant runs, because the guard cannot be set up", "allowEffects=all");
      scratch.assertUnharmed();
    }
  }
}
