package dev.propcov.cli;

import static java.util.Arrays.asList;

import dev.propcov.host.Fields;
import dev.propcov.host.Outcome;
import dev.propcov.host.Propcov;
import dev.propcov.host.PropcovException;
import java.io.File;
import java.util.Map;
import java.util.TreeMap;

/** Hands the command line to the core, and turns its answer into an exit code. */
public final class Main {
  private static final int FAILED = 1;
  private static final int MISUSE = 2;
  private static final int BROKEN = 3;

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(run(arguments));
  }

  private static int run(String[] arguments) {
    Map<String, String> properties = new TreeMap<>();
    System.getProperties()
        .stringPropertyNames()
        .forEach(name -> properties.put(name, System.getProperty(name)));
    Fields request =
        new Fields()
            .set("options", new Fields().set("tmpdir", properties.get("propcov.tmpdir")))
            .set(
                "commandLine",
                new Fields()
                    .set("arguments", asList(arguments))
                    .set("properties", properties)
                    .set("directory", new File("")));
    try {
      Outcome outcome = Propcov.run(request, new Terminal());
      if (outcome.passed()) {
        return 0;
      }
      System.err.println("error: " + outcome.message());
      return outcome.verdict().equals("crashed") ? BROKEN : FAILED;
    } catch (PropcovException e) {
      System.err.println("error: " + e.getMessage());
      return e.isMisuse() ? MISUSE : BROKEN;
    }
  }
}
