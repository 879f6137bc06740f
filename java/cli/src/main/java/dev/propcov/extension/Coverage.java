package dev.propcov.extension;

import static java.util.Collections.emptyList;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tells what a property ran. Methods are named as in {@code com.acme.HexTest.roundTrips(I)Z}. */
public interface Coverage extends Extension {
  /**
   * Options for the JVM that is about to run a property, such as an agent and its output file. Only
   * properties with equal options share a JVM.
   */
  default List<String> jvmArguments(Context context, String entryPoint)
      throws IOException, InterruptedException {
    return emptyList();
  }

  /**
   * The lines of each main method after the property's last run, or nothing to use what PropCov's
   * own JaCoCo recorded.
   */
  Optional<Map<String, MethodLines>> read(Context context, Layout layout, String entryPoint)
      throws IOException, InterruptedException;
}
