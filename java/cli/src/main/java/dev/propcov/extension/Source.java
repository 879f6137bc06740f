package dev.propcov.extension;

import java.io.IOException;

/** Where a project comes from. Every source has the property {@code Directory}. */
public interface Source extends Extension {
  /** Fills {@link Context#directory}, which is empty, and is moved into place afterwards. */
  void fetch(Context context) throws IOException, InterruptedException;

  /** Whether the project is the user's own folder, which PropCov neither fetches nor removes. */
  default boolean isInPlace() {
    return false;
  }
}
