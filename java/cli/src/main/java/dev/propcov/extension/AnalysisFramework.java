package dev.propcov.extension;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the methods that a property can reach. Every analysis has the properties {@code
 * AnalysisType} and {@code AnalysisFlags}.
 */
public interface AnalysisFramework extends Extension {
  /**
   * The callees of each caller, or nothing to leave this property to PropCov's own analysis.
   *
   * @param entryPoint named as all methods are: {@code com.acme.HexTest.roundTrips(I)Z}
   */
  Optional<Map<String, Set<String>>> callGraph(Context context, Layout layout, String entryPoint)
      throws IOException, InterruptedException;
}
