package dev.propcov.runner.explore.watch;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonArray;
import com.eclipsesource.json.JsonObject;
import dev.propcov.runner.secret.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;

/**
 * A comparison: the range of each operand under the generator, and the outcomes that are wanted.
 */
public final class Site {
  private static final int MAX_TEXTS = 4;
  private static final int MAX_TEXT = 24;

  public final List<Condition> conditions = new ArrayList<>();

  /** The last try that came here. */
  int visit;

  /** The least and most on the left, then on the right. */
  private final @Nullable Number[] range = new Number[4];

  private final Set<String> leftTexts = new CopyOnWriteArraySet<>();
  private final Set<String> rightTexts = new CopyOnWriteArraySet<>();

  void see(long left, long right, boolean observing) {
    if (Secrets.isNear(left) || Secrets.isNear(right)) {
      return;
    }
    for (int i = 0; i < conditions.size(); i++) {
      conditions.get(i).see(left, right);
    }
    for (int i = 0; observing && i < range.length; i++) {
      long now = i < 2 ? left : right;
      Number known = range[i];
      if (known == null || (i % 2 == 0 ? now < known.longValue() : now > known.longValue())) {
        range[i] = now;
      }
    }
  }

  void see(double left, double right, boolean observing) {
    for (int i = 0; i < conditions.size(); i++) {
      conditions.get(i).see(left, right);
    }
    for (int i = 0; observing && i < range.length; i++) {
      double now = i < 2 ? left : right;
      Number known = range[i];
      if (!Double.isNaN(now)
          && (known == null
              || (i % 2 == 0 ? now < known.doubleValue() : now > known.doubleValue()))) {
        range[i] = now;
      }
    }
  }

  /** It falls as the common start grows. */
  static long distance(String left, String right) {
    int shared = 0;
    int shorter = Math.min(left.length(), right.length());
    while (shared < shorter && left.charAt(shared) == right.charAt(shared)) {
      shared++;
    }
    long distance = ((long) left.length() + right.length() - 2L * shared) << 16;
    return distance + (shared < shorter ? Math.abs(left.charAt(shared) - right.charAt(shared)) : 0);
  }

  void see(String left, String right, boolean observing) {
    see(distance(left, right), 0, false);
    if (observing) {
      remember(leftTexts, left);
      remember(rightTexts, right);
    }
  }

  private static void remember(Set<String> texts, String text) {
    if (texts.size() < MAX_TEXTS) {
      texts.add(text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) + "..." : text);
    }
  }

  public JsonArray toJson() {
    return Json.array().add(operand(0, leftTexts)).add(operand(2, rightTexts));
  }

  private JsonObject operand(int at, Set<String> texts) {
    JsonArray bounds = Json.array();
    if (range[at] != null) {
      bounds.add(String.valueOf(range[at])).add(String.valueOf(range[at + 1]));
    }
    return Json.object()
        .add("range", bounds)
        .add("texts", Json.array(texts.toArray(new String[0])));
  }
}
