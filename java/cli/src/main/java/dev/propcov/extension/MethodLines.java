package dev.propcov.extension;

import static java.util.Collections.unmodifiableSet;

import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;

/** The lines of a method that a property ran, and those that it did not. */
public final class MethodLines {
  private final String file;
  private final Set<Integer> covered;
  private final Set<Integer> missed;

  /** The file goes by package path and name: {@code com/acme/Hex.java}. */
  public MethodLines(String file, Collection<Integer> covered, Collection<Integer> missed) {
    this.file = file;
    this.covered = unmodifiableSet(new TreeSet<>(covered));
    this.missed = unmodifiableSet(new TreeSet<>(missed));
  }

  public String file() {
    return file;
  }

  public Set<Integer> covered() {
    return covered;
  }

  public Set<Integer> missed() {
    return missed;
  }
}
