package rules;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Constants and ranges decide branches. */
public final class Values {
  public enum Level {
    LOW(1),
    MIDDLE(5),
    HIGH(9);

    final int weight;

    Level(int weight) {
      this.weight = weight;
    }
  }

  private Values() {}

  public static int sized(List<String> items) {
    long size = items.size();
    if (size < 0 || size > Integer.MAX_VALUE) {
      return -1; // @ sizes=constant
    }
    if (Math.floorMod(size, 8) > 7 || (size & 15) == 16 || size >>> 40 != 0) {
      return -2; // @ sizes=constant
    }
    if ((int) size + 1 < 0) { // @ sizes=gap
      return -3; // @ sizes=missed
    }
    return 0;
  }

  /** A for-each loop has no condition in the source, and the last one here is too long to quote. */
  public static int worded(List<String> names, int[] counts) {
    int total = 0;
    for (String name : names) {
      total += name.length();
    }
    for (int count : counts) {
      total += count;
    }
    if (names.containsAll(Arrays.asList("a", "b")) || names.contains(String.format("%n"))) {
      total++;
    }
    if (names.contains(new StringBuilder("a name that is long enough").append(counts.length).toString())) {
      total++;
    }
    return total;
  }

  public static int counted(int n) {
    int total = 0;
    for (int i = 0; i < n; i++) {
      if (i < 0) {
        total--; // @ loops=constant
      }
      if (i == 5000) {
        total += 2; // @ loops=missed
      }
      total++;
    }
    return total;
  }

  public static int named(String unit, int n) {
    switch (unit) {
      case "s":
        return n; // @ strings=constant
      case "ms":
        return n / 1000; // @ strings=covered
      default:
        return 0; // @ strings=constant
    }
  }

  public static int graded(Level level, int n) {
    if (level.weight > 8) {
      return 8; // @ enums=constant
    }
    switch (level) {
      case LOW:
        return 1; // @ enums=missed
      case MIDDLE:
        return n; // @ enums=covered
      default:
        return 0; // @ enums=constant
    }
  }

  public static long timed(TimeUnit unit, double scale, Integer boxed) {
    if (unit == TimeUnit.DAYS) {
      return 1; // @ jdkConstants=constant
    }
    if (scale * 2 > 1.5) {
      return 2; // @ jdkConstants=constant
    }
    if (boxed == null || boxed > 7 || boxed.equals(8) || unit.compareTo(TimeUnit.DAYS) > 0) {
      return 3; // @ jdkConstants=constant
    }
    return 0;
  }

  public static int length(String text) {
    if (text == null) {
      return 0; // @ neverNull=constant markedNullable=missed seenNull=covered
    }
    return text.length();
  }

  public static int orZero(Optional<Integer> value) {
    return value.orElseGet(
        () -> {
          return 0; // @ presentOptional=out anyOptional=missed
        });
  }

  public static int kind(Object value) {
    if (value instanceof String text) {
      return text.length(); // @ types=constant
    }
    if (value instanceof Number) {
      return 1; // @ types=covered
    }
    return 2; // @ types=constant
  }
}
