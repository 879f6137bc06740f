package dev.propcov.cli;

import static java.util.Collections.singletonList;

import dev.propcov.extension.Context;
import dev.propcov.extension.TestFramework;
import java.util.List;

/** The properties of jqwik. */
public final class JQwik implements TestFramework {
  @Override
  public List<String> marks(Context context) {
    return singletonList("@net.jqwik.api.Property");
  }
}
