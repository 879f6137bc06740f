package dev.propcov.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.grack.nanojson.JsonArray;
import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What a release stored, under {@code tests/released}, still opens whole. Never edit those files.
 */
class ReleasedFormatsTest {
  @Test
  void aStoredRunMergesAndServesAsABaseline(@TempDir Path temporary) throws Exception {
    assertOpens("0.1.0", temporary);
  }

  @Test
  void soDoesAMergeOfSeveralSeeds(@TempDir Path temporary) throws Exception {
    assertOpens("0.1.0-seeds", temporary);
  }

  private static void assertOpens(String folder, Path temporary) throws Exception {
    Path stored = Project.CHECKOUT.resolve("tests/released").resolve(folder);
    Project project = Project.copy("depot", temporary);
    project
        .maven(Project.goal("merge"), "-Dpropcov.from=" + stored, "-Dpropcov.baseline=" + stored)
        .succeeds()
        .says("The coverage check passed");

    JsonArray before;
    try (Reader reader = Files.newBufferedReader(stored.resolve("report.json"))) {
      before = JsonParser.object().from(reader).getArray("properties");
    }
    JsonArray after = project.report().read("report.json").getArray("properties");
    assertEquals(3, after.size());
    for (int i = 0; i < before.size(); i++) {
      JsonObject now = after.getObject(i);
      before.getObject(i).forEach((key, value) -> assertEquals(value, now.get(key), key));
    }
  }
}
