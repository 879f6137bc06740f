package dev.propcov.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The runner's {@code SearchTest} has the same for tries that are held up. */
class RepeatedSearchTest {
  @Test
  void aSeedAndANumberOfTriesGiveTheSameResultAgain(@TempDir Path temporary) throws Exception {
    Core core = new Core("frames", temporary);
    String first = explored(core);
    assertTrue(first.contains("new byte[128]"), first);
    assertEquals(first, explored(core));
  }

  private static String explored(Core core) throws Exception {
    core.run(
            "explore",
            "properties=roundTrips",
            "tries=50",
            "seed=1",
            "searchTries=1000",
            "budget=600",
            "patch=false")
        .succeeds();
    return core.project.read("target/propcov/explore.json").replaceAll("\"millis\": ?\\d+", "");
  }
}
