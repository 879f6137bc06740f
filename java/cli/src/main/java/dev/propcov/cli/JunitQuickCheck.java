package dev.propcov.cli;

import static java.util.Collections.singletonList;

import dev.propcov.extension.Context;
import dev.propcov.extension.TestFramework;
import java.util.List;

/** The properties of junit-quickcheck. */
public final class JunitQuickCheck implements TestFramework {
  @Override
  public List<String> marks(Context context) {
    return singletonList("@com.pholser.junit.quickcheck.Property");
  }
}
