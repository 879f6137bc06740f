import static java.util.stream.Collectors.toList;

import dev.propcov.probes.ProbeMaps;
import java.io.IOException;
import java.nio.file.Paths;
import java.util.Arrays;

/** The one order that needs JaCoCo, for report.c. Arguments: the file to write, then the classes. */
final class WriteProbeMaps {
  public static void main(String[] arguments) throws IOException {
    ProbeMaps.write(
        Arrays.stream(arguments).skip(1).map(Paths::get).collect(toList()), Paths.get(arguments[0]));
  }
}
