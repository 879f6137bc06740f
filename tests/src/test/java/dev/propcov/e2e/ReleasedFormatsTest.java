package dev.propcov.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.grack.nanojson.JsonArray;
import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import java.io.File;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What a release stored, under {@code tests/released}, still opens whole. Never edit those files.
 */
class ReleasedFormatsTest {
  private static final Path RELEASED = Project.CHECKOUT.resolve("tests/released");

  @Test
  void aStoredRunMergesAndServesAsABaseline(@TempDir Path temporary) throws Exception {
    assertOpens("0.1.0", "", temporary);
  }

  @Test
  void soDoesAMergeOfSeveralSeeds(@TempDir Path temporary) throws Exception {
    assertOpens("0.1.0-seeds", "", temporary);
  }

  @Test
  void aSearchAndMutantsStayAndABaselineFileServes(@TempDir Path temporary) throws Exception {
    assertKeepsFinds("0.1.0-findings", temporary);
  }

  @Test
  void soDoACompressedResultWithLineMutantsAndABaselineOfFormat2(@TempDir Path temporary)
      throws Exception {
    assertKeepsFinds("0.1.0-packed", temporary);
    new Core("frames", temporary)
        .run(
            "explore",
            "replay=" + RELEASED.resolve("0.1.0-packed/FramesTest.roundTrips-1031a41d.json"))
        .says("roundTrips fails for payload = an array of 128 elements");
  }

  private static void assertKeepsFinds(String folder, Path temporary) throws Exception {
    Project project = assertOpens(folder, "propcov-baseline.json", temporary);
    for (String file : new String[] {"explore.json", "mutation.json"}) {
      assertKeeps(read(folder, file), project.report().read(file), file);
    }
    byte[] patch = Files.readAllBytes(RELEASED.resolve(folder).resolve("fix.patch"));
    assertEquals(new String(patch, UTF_8), project.read("target/propcov/fix.patch"));
  }

  @Test
  void aReplayFileGivesItsInputAgain(@TempDir Path temporary) throws Exception {
    Core core = new Core("till", temporary);
    String replay = "replay=" + RELEASED.resolve("0.1.0-replays") + File.separator;
    core.run("explore", replay + "TotalsTest.takes-9d4f8b47.json")
        .says("takes fails for total = ", "314159.26");
    core.run("explore", replay + "SalesTest.rings-e00d3c5b.json")
        .says("rings fails for ", "a list of 7 elements");
  }

  private static JsonObject read(String folder, String file) throws Exception {
    try (Reader reader = Files.newBufferedReader(RELEASED.resolve(folder).resolve(file))) {
      return JsonParser.object().from(reader);
    }
  }

  /** Later releases may add keys. */
  private static void assertKeeps(Object before, Object now, String key) {
    if (before instanceof JsonObject) {
      ((JsonObject) before)
          .forEach(
              (own, it) ->
                  assertKeeps(it, ((JsonObject) now).getOrDefault(own, "no such key"), own));
    } else if (before instanceof JsonArray) {
      assertEquals(((JsonArray) before).size(), ((JsonArray) now).size(), key);
      for (int i = 0; i < ((JsonArray) before).size(); i++) {
        assertKeeps(((JsonArray) before).get(i), ((JsonArray) now).get(i), key);
      }
    } else {
      assertEquals(before, now, key);
    }
  }

  private static Project assertOpens(String folder, String baseline, Path temporary)
      throws Exception {
    Path stored = RELEASED.resolve(folder);
    Project project = Project.copy("depot", temporary);
    project
        .maven(
            Project.goal("merge"),
            "-Dpropcov.from=" + stored,
            "-Dpropcov.baseline=" + stored.resolve(baseline))
        .succeeds()
        .says("The coverage check passed");

    JsonArray before = read(folder, "report.json").getArray("properties");
    assertEquals(3, before.size());
    assertKeeps(before, project.report().read("report.json").getArray("properties"), "properties");
    return project;
  }
}
