package dev.propcov.runner.explore.watch;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonObject;
import dev.propcov.runner.explore.choice.Input;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** An outcome of a comparison that leads to a target, and how near the tries have come to it. */
public final class Condition {
  public final int target;

  /** The signs of left minus right with which it holds. */
  private final boolean less;

  private final boolean equal;
  private final boolean greater;

  /** For a case of a switch, what its value is compared with. */
  private final long offset;

  /** The present try's nearest approach. */
  private double distance = Double.POSITIVE_INFINITY;

  private boolean isWhole = true;
  private long wholeLeft;
  private long wholeRight;
  private double left;
  private double right;

  /** The passing input that has come nearest, and what was compared then. */
  public @Nullable Input nearest;

  public double nearestDistance = Double.POSITIVE_INFINITY;
  public BigDecimal nearestLeft = BigDecimal.ZERO;
  public BigDecimal nearestRight = BigDecimal.ZERO;

  /** What the search has spent on it. */
  public long spent;

  private long arrivals;

  public Condition(int target, String relation, long offset) {
    this.target = target;
    this.less = relation.contains("<");
    this.equal = relation.contains("=");
    this.greater = relation.contains(">");
    this.offset = offset;
  }

  void see(long first, long second) {
    double rough = (double) (second + offset) - (double) first;
    if (isNearer(Math.abs(rough) < 0x1p62 ? (double) (second + offset - first) : rough)) {
      isWhole = true;
      wholeLeft = first;
      wholeRight = second + offset;
    }
  }

  void see(double first, double second) {
    if (isNearer(second - first)) {
      isWhole = false;
      left = first;
      right = second;
    }
  }

  private boolean isNearer(double difference) {
    boolean holds = difference > 0 ? less : difference < 0 ? greater : equal;
    double now = holds ? 0 : Math.abs(difference) + (equal ? 0 : 1);
    if (!Double.isFinite(difference) || now >= distance) {
      return false;
    }
    distance = now;
    return true;
  }

  void forgetTry() {
    distance = Double.POSITIVE_INFINITY;
  }

  /** Keeps the input of the try that has just passed, if it came nearer, or as near and is less. */
  void learn(Input input) {
    arrivals++;
    boolean isLess = distance == nearestDistance && nearest != null && input.compareTo(nearest) < 0;
    if (distance < nearestDistance || isLess) {
      nearest = input;
      nearestDistance = distance;
      nearestLeft = decimal(isWhole, wholeLeft, left);
      nearestRight = decimal(isWhole, wholeRight, right);
    }
  }

  private static BigDecimal decimal(boolean isWhole, long whole, double real) {
    return isWhole ? BigDecimal.valueOf(whole) : BigDecimal.valueOf(real);
  }

  /** Its other half is {@code Approach} in the core. */
  public JsonObject toJson() {
    return Json.object()
        .add("target", target)
        .add("arrivals", arrivals)
        .add("left", nearestLeft.toString())
        .add("right", nearestRight.toString());
  }
}
