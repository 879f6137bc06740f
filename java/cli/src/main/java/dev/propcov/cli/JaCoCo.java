package dev.propcov.cli;

import static java.util.Collections.singletonMap;

import dev.propcov.extension.Context;
import dev.propcov.extension.Coverage;
import dev.propcov.extension.Layout;
import dev.propcov.extension.MethodLines;
import java.util.Map;
import java.util.Optional;

/** What the JaCoCo in PropCov's own agent records. */
public final class JaCoCo implements Coverage {
  /** It is accepted, and has no effect. */
  @Override
  public Map<String, String> properties() {
    return singletonMap("XMLCoverageReport", "site/jacoco/jacoco.xml");
  }

  @Override
  public Optional<Map<String, MethodLines>> read(
      Context context, Layout layout, String entryPoint) {
    return Optional.empty();
  }
}
