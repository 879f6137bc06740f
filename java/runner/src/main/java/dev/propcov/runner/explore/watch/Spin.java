package dev.propcov.runner.explore.watch;

import java.util.Arrays;

/**
 * Ends a try that goes round in a circle. A loop that makes progress compares new values all the
 * time, however slow it is. One that makes the same few comparisons over and over does not, unless
 * a library hides its progress, which is why a replay asks for much more than a search.
 */
public final class Spin {
  /** Unwinds such a try, and is its failure. */
  public static final class Endless extends Error {
    private static final long serialVersionUID = 1;

    Endless() {
      super("a loop compares the same values over and over, and does not end");
    }
  }

  /** How many comparisons in a row may repeat earlier ones in a search. */
  private static final long PATIENCE = 400_000;

  /** The same is at least this many times what the framework's own tries did. */
  private static final long MARGIN = 20;

  /** Most tries make fewer comparisons, and then cost only their counting. */
  private static final long UNWATCHED = 10_000;

  private static final int BITS = 12;
  private static final long[] recent = new long[1 << BITS];
  private static long comparisons;
  private static long repeats;
  private static long limit = PATIENCE;

  /** Multiplies the limit. */
  public static int strictness = 1;

  private Spin() {}

  /** Begins a property. */
  static void use() {
    limit = PATIENCE;
    strictness = 1;
  }

  /** Begins a try. */
  static void reset() {
    comparisons = 0;
    repeats = 0;
  }

  /** Whether the last try was nowhere near being taken for endless. */
  public static boolean wasBrief() {
    return comparisons < limit / 10;
  }

  static void see(int site, int sign, long distance) {
    if (++comparisons < UNWATCHED) {
      return;
    }
    if (comparisons == UNWATCHED) {
      Arrays.fill(recent, 0);
    }
    long hash = (distance * 0x9e3779b97f4a7c15L + 3L * site + sign + 2) * 0xbf58476d1ce4e5b9L;
    int slot = (int) (hash >>> (Long.SIZE - BITS));
    if (recent[slot] != hash) {
      recent[slot] = hash;
      repeats = 0;
    } else if (Watch.observing) {
      limit = Math.max(limit, MARGIN * ++repeats);
    } else if (++repeats > limit * strictness) {
      throw new Endless();
    }
  }
}
