package dev.propcov.cli;

import static java.util.Collections.singletonMap;

import dev.propcov.extension.AnalysisFramework;
import dev.propcov.extension.Context;
import dev.propcov.extension.Layout;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The core's own analysis, under the name that configurations give it. */
public final class Opal implements AnalysisFramework {
  /** It is accepted, and has no effect. */
  @Override
  public Map<String, String> properties() {
    return singletonMap("OPALLoggerType", "warn");
  }

  @Override
  public Optional<Map<String, Set<String>>> callGraph(
      Context context, Layout layout, String entryPoint) {
    return Optional.empty();
  }
}
