package com.example.propcov;

import static java.util.Collections.singletonList;
import static java.util.Collections.singletonMap;

import dev.propcov.extension.Context;
import dev.propcov.extension.TestFramework;
import java.util.List;
import java.util.Map;

/** Takes each test with a certain annotation for a property. */
public final class Laws implements TestFramework {
  @Override
  public Map<String, String> properties() {
    return singletonMap("Annotation", "laws.Law");
  }

  @Override
  public List<String> marks(Context context) {
    return singletonList("@" + context.requiredProperty("Annotation"));
  }
}
