package dev.propcov.runner.secret;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds many texts at once, at little more than the cost of reading what it searches. */
final class Needles {
  /** The least length of a needle. */
  static final int SHORTEST = 4;

  private static final int MOST = 200_000;
  private static final int MASK = (1 << 16) - 1;

  /** By the hash of their first characters. */
  private final Map<Integer, String[]> all = new ConcurrentHashMap<>();

  private final boolean[] mayStart = new boolean[MASK + 1];
  private volatile int count;

  synchronized void add(String needle) {
    int key = keyAt(needle, 0);
    String[] alike = all.getOrDefault(key, new String[0]);
    if (count < MOST && !Arrays.asList(alike).contains(needle)) {
      alike = Arrays.copyOf(alike, alike.length + 1);
      alike[alike.length - 1] = needle;
      all.put(key, alike);
      mayStart[key & MASK] = true;
      count++;
    }
  }

  /** Drops those that occur in the text. */
  synchronized void removeWithin(String text) {
    for (int at = 0; at + SHORTEST <= text.length(); at++) {
      all.computeIfPresent(
          keyAt(text, at),
          (key, alike) ->
              Arrays.stream(alike).filter(it -> !text.contains(it)).toArray(String[]::new));
    }
  }

  /** The positions that belong to some needle. Null if there are none. */
  @Nullable BitSet find(CharSequence text) {
    BitSet found = null;
    for (int at = 0, end = count == 0 ? 0 : text.length(); at + SHORTEST <= end; at++) {
      int key = keyAt(text, at);
      String[] alike = mayStart[key & MASK] ? all.get(key) : null;
      for (int i = 0; alike != null && i < alike.length; i++) {
        if (startsAt(text, at, alike[i])) {
          found = found == null ? new BitSet() : found;
          found.set(at, at + alike[i].length());
        }
      }
    }
    return found;
  }

  private static boolean startsAt(CharSequence text, int at, String needle) {
    int same = 0;
    while (same < needle.length()
        && at + same < text.length()
        && text.charAt(at + same) == needle.charAt(same)) {
      same++;
    }
    return same == needle.length();
  }

  private static int keyAt(CharSequence text, int at) {
    int key = 0;
    for (int i = 0; i < SHORTEST; i++) {
      key = 131 * key + text.charAt(at + i);
    }
    return key;
  }
}
