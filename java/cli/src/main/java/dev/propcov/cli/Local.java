package dev.propcov.cli;

import dev.propcov.extension.Context;
import dev.propcov.extension.Source;

/** A folder of the user's. */
public final class Local implements Source {
  @Override
  public void fetch(Context context) {
    throw new UnsupportedOperationException("a source that is in place is never fetched");
  }

  @Override
  public boolean isInPlace() {
    return true;
  }
}
