package dev.propcov.runner.explore.watch;

import dev.propcov.runner.explore.choice.Compared;
import dev.propcov.runner.observe.Parts;
import dev.propcov.runner.secret.Secrets;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Comes before the project's calls of the JDK's tests, whose own comparisons cannot be watched, and
 * notes what would have made each true.
 */
public final class Predicates {
  private static final int MAX_TEXT = 200;
  private static final int MAX_MEMBERS = 6;

  private Predicates() {}

  /** For {@code equals}, {@code compareTo}, {@code startsWith} and their like. */
  public static void objects(@Nullable Object left, @Nullable Object right, int site) {
    if (!Watch.isCounting) {
      return;
    }
    if (left instanceof String && right instanceof String) {
      String first = (String) left;
      String second = (String) right;
      if (isSecret(first) || isSecret(second)) {
        // Nearness would spell it out.
        Watch.outcome(site, 1, Long.MAX_VALUE);
        return;
      }
      long distance = Site.distance(first, second);
      if (Watch.outcome(site, Long.signum(distance), distance >> 16)) {
        keep(first, second);
      }
      Site guided = Watch.visit(site);
      if (guided != null) {
        guided.see(first, second, Watch.observing);
      }
    } else if (isWhole(left) && isWhole(right)) {
      Watch.compare(whole(left), whole(right), site, true);
    } else if (Watch.compared != null) {
      keep(left, right);
    }
  }

  private static boolean isSecret(String text) {
    return Secrets.occurIn(text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) : text);
  }

  /** For a look-up in a map or a collection. */
  public static void member(@Nullable Object container, @Nullable Object key, int site) {
    Compared log = Watch.compared;
    if (!Watch.isCounting || log == null || key == null || container == null) {
      return;
    }
    if (!Watch.outcome(site, 1, Long.MAX_VALUE)) {
      return;
    }
    if (key instanceof String) {
      // The key may be the code's own, and the container the input.
      keep("", key);
    }
    // These hold their own elements. Another class might run the project's code to list them.
    if (Parts.elements(container) == null
        && !container.getClass().getName().startsWith("java.util.Immutable")) {
      return;
    }
    try {
      int left = MAX_MEMBERS;
      Collection<?> members =
          container instanceof Map ? ((Map<?, ?>) container).keySet() : (Collection<?>) container;
      int skipped = log.pick(Math.min(members.size(), 256) + 1) - MAX_MEMBERS;
      for (Object member : members) {
        if (skipped-- <= 0 && left-- > 0) {
          keep(key, member);
        } else if (left < 0) {
          break;
        }
      }
    } catch (RuntimeException changedByAnotherThread) {
      // A hint is lost, and the project's own call goes on.
    }
  }

  /** For {@code String.indexOf} of a character. Either side may be the input. */
  public static void character(@Nullable String text, int character, int site) {
    Compared log = Watch.compared;
    if (Watch.isCounting
        && log != null
        && text != null
        && !text.isEmpty()
        && !isSecret(text)
        && Watch.outcome(site, 1, Long.MAX_VALUE)) {
      Watch.keep(character, text.charAt(log.pick(text.length())));
    }
  }

  /** For {@code Character.isDigit} and its like. The example is a character of that kind. */
  public static void category(int character, int example, int site) {
    if (Watch.isCounting && Watch.compared != null && Watch.outcome(site, 1, Long.MAX_VALUE)) {
      Watch.keep(character, example);
    }
  }

  private static void keep(@Nullable Object left, @Nullable Object right) {
    Compared log = Watch.compared;
    if (log == null) {
      return;
    }
    if (left instanceof String && right instanceof String) {
      if (((String) left).length() <= MAX_TEXT && ((String) right).length() <= MAX_TEXT) {
        log.add((String) left, (String) right);
      }
      return;
    }
    BigDecimal first = number(left);
    BigDecimal second = number(right);
    if (first != null && second != null) {
      log.add(first, second);
    }
  }

  private static @Nullable BigDecimal number(@Nullable Object value) {
    if (isWhole(value)) {
      return BigDecimal.valueOf(whole(value));
    }
    if (value instanceof BigInteger && value.getClass() == BigInteger.class) {
      return new BigDecimal((BigInteger) value);
    }
    return value != null
            && value.getClass() == BigDecimal.class
            && Math.abs(((BigDecimal) value).scale()) < MAX_TEXT
        ? (BigDecimal) value
        : null;
  }

  private static boolean isWhole(@Nullable Object value) {
    return value instanceof Integer
        || value instanceof Long
        || value instanceof Character
        || value instanceof Short
        || value instanceof Byte;
  }

  private static long whole(@Nullable Object value) {
    return value instanceof Number
        ? ((Number) value).longValue()
        : value instanceof Character ? (Character) value : 0;
  }
}
