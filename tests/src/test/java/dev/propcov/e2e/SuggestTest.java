package dev.propcov.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The goal {@code suggest} on the answers that the sample holds. */
class SuggestTest {
  /** This module's pom sets it, for the tests and all builds that they start. */
  static final String KEY = System.getenv("PROPCOV_LLM_KEY");

  private static final String SUGGEST = Project.REPORT.replace(":report", ":suggest");
  private static final String RUN = "target/propcov/suggest/0001/";

  @TempDir Path temporary;

  @Test
  void keepsOnlyWhatIsProvedAndLeavesTheProjectUntouched() throws Exception {
    Project project = Project.copy("postage", temporary);
    List<Path> sources = sources(project);
    project
        .maven(SUGGEST)
        .succeeds()
        .says("Possible bug: coverThePrice fails an assertion", "Counterexample: cents = 1")
        .says("2 of 15 before, 7 after")
        .doesNotSay("is unknown for plugin");
    assertEquals(
        "rates/Rates.java:7 accepted: accepted\n"
            + "desk.Label refused: no-gain no-assertion\n"
            + "rates.Zones accepted: compile-error accepted\n"
            + "rates.Stamps possible-bug: possible-bug",
        outcomes(project, RUN));
    assertEquals(sources, sources(project));
    assertFalse(
        Files.exists(project.path("desk/target/test-classes/desk/RatesPropertyTest.class")));
    assertKeyIsNowhere(project);

    assertHolds(
        project.read(RUN + "target-1/prompt-1.txt"),
        "Write the class desk.RatesPropertyTest, in Java 8",
        "jqwik 1.9.3",
        "grams > 500 was never true",
        "PriceTest#heavierIsNeverCheaper (line 11) -> Rates#cents (line 7)",
        "Values seen there",
        "An input that gets past rates/Rates.java:7",
        ">   8       int extra",
        "@IntRange(max = 100) int grams",
        "Name each property after what holds.");
    assertHolds(project.read(RUN + "target-3/prompt-2.txt"), "var to = from", "cannot find symbol");
    assertHolds(project.read(RUN + "target-3/verify-2.log"), "seed 3", "the suite with it");

    project.start("git", "apply", RUN + "tests.patch").succeeds();
    assertEquals(
        project.read("answers/5-repaired.txt"),
        project.read("rates/src/test/java/rates/ZonesPropertyTest.java"));
    assertEquals(sources.size() + 2, sources(project).size());
  }

  /** For each target, its status and the outcome of each answer. */
  static String outcomes(Project project, String run) throws Exception {
    JsonObject report = JsonParser.object().from(project.read(run + "report.json"));
    return objects(report, "targets")
        .map(
            target ->
                String.format(
                    "%s %s: %s",
                    target.getString("target"),
                    target.getString("status"),
                    objects(target, "attempts")
                        .map(attempt -> attempt.getString("outcome"))
                        .collect(joining(" "))))
        .collect(joining("\n"));
  }

  static void assertKeyIsNowhere(Project project) throws IOException {
    for (Path file : Project.files(project.root.resolve(".."))) {
      assertFalse(new String(Files.readAllBytes(file), ISO_8859_1).contains(KEY), file::toString);
    }
  }

  static void assertHolds(String text, String... parts) {
    for (String part : parts) {
      assertTrue(text.contains(part), () -> "no `" + part + "` in\n" + text);
    }
  }

  private static Stream<JsonObject> objects(JsonObject owner, String name) {
    return owner.getArray(name).stream().map(JsonObject.class::cast);
  }

  private static List<Path> sources(Project project) throws IOException {
    return Project.files(project.root).stream()
        .filter(file -> !project.root.relativize(file).toString().matches("(.*\\W)?target\\W.*"))
        .collect(toList());
  }
}
