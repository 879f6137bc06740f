package laws;

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;

class SignsTest {
  /** Stands in for another coverage tool, and claims a line that JaCoCo would not. */
  @Law
  void traced() throws IOException {
    Files.write(
        Paths.get(System.getProperty("trace.file")),
        asList(
            "laws.Signs.abs(I)I|laws/Signs.java|7 8 10|",
            "laws.Signs.negate(I)I|laws/Signs.java||15"));
  }

  /** The extensions know nothing of this one, so PropCov analyses and measures it. */
  @Law
  void keepsPositives() {
    assertEquals(7, Signs.abs(Integer.getInteger("seven", 7)));
  }
}
