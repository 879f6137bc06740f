package dev.propcov.runner.explore.choice;

import static dev.propcov.runner.explore.choice.Input.drawnBy;
import static dev.propcov.runner.explore.choice.Input.rangeOf;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * An input that lies past a bound, and the inputs that lie nearer to it or farther out. A distance
 * is counted outward from the last value within the bound.
 */
public final class Crossing {
  private static final String ORDINARY = "azAZ09 -_.";

  /** So many other draws are tried for a range that this one may meet. */
  private static final int MAX_OTHERS = 6;

  private final Input input;
  private final Bound bound;
  private final Range range;

  /** That of the input's farthest draw. */
  public final BigInteger distance;

  public Crossing(Input input, Bound bound) {
    this.input = input;
    this.bound = bound;
    List<Node> past = new Draft(input.root).past(bound);
    range = rangeOf(past.get(0));
    distance =
        past.stream().map(it -> distanceOf(drawnBy(it))).max(Comparator.naturalOrder()).get();
  }

  private BigInteger distanceOf(BigInteger value) {
    return bound.isUpper ? value.subtract(range.max) : range.min.subtract(value);
  }

  private BigInteger valueAt(Range own, BigInteger distance) {
    return bound.isUpper ? own.max.add(distance) : own.min.subtract(distance);
  }

  /** Whether its values have an order that means something, as those of an alphabet do not. */
  public boolean isOrdered() {
    return range.kind == Kind.NUMBER || range.kind == Kind.SIZE;
  }

  public boolean isSize() {
    return Values.isCount(range);
  }

  /** The value at a distance, as the test would write it. */
  public String text(BigInteger distance) {
    return range.scaled(valueAt(range, distance)).stripTrailingZeros().toPlainString();
  }

  /** The input with its draws at another distance. Null if their type has no such value. */
  public @Nullable Node at(BigInteger distance) {
    return moved(new Draft(input), valueAt(range, distance));
  }

  private @Nullable Node moved(Draft draft, BigInteger value) {
    for (Node draw : draft.past(bound)) {
      if (!draft.set(draw, value, true) && !value.equals(draw.value)) {
        return null;
      }
    }
    return draft.root;
  }

  /** For an alphabet, the input with each of the ordinary characters that it lacks. */
  public List<Node> withOrdinaryCharacters() {
    List<Node> templates = new ArrayList<>();
    for (int index = 0; range.kind == Kind.CHARACTER && index < ORDINARY.length(); index++) {
      BigInteger code = BigInteger.valueOf(ORDINARY.charAt(index));
      Node template = range.holds(code) ? null : moved(new Draft(input), code);
      if (template != null) {
        templates.add(template);
      }
    }
    return templates;
  }

  /** Another input, with one of its draws at a distance. Null if none of them has this bound. */
  public @Nullable Node in(Input other, BigInteger distance, Random random) {
    Draft draft = new Draft(other);
    List<Node> draws = new ArrayList<>(draft.draws);
    draws.removeIf(draw -> !bound.bounds.equals(rangeOf(draw).bounds));
    Node draw = draws.isEmpty() ? null : draws.get(random.nextInt(draws.size()));
    return draw != null && draft.set(draw, valueAt(rangeOf(draw), distance), true)
        ? draft.root
        : null;
  }

  /**
   * Finds a draw whose whole range lies past the bound, and whose meeting with this one makes the
   * failure. Returns its parameter, or -1.
   *
   * @param shows gets the input with both draws at the near end of that range, and the same with
   *     the other draw at the far end, and tells whether only the first fails
   */
  public int meets(BiPredicate<Node, Node> shows) {
    Draft view = new Draft(input.root);
    for (int index = 0, tried = 0; index < view.size() && tried < MAX_OTHERS; index++) {
      Range other = rangeOf(view.draws.get(index));
      BigInteger near = bound.isUpper ? other.min : other.max;
      BigInteger far = bound.isUpper ? other.max : other.min;
      boolean isAlike =
          other.kind != Kind.PICK
              && (other.kind == Kind.CHARACTER) == (range.kind == Kind.CHARACTER)
              && other.source.scale == range.source.scale;
      // An alphabet is one bound, on whichever side the other lies.
      if (range.kind == Kind.CHARACTER && other.max.compareTo(range.min) < 0) {
        near = other.max;
        far = other.min;
      } else if (distanceOf(near).signum() < 0) {
        continue;
      }
      Bounds bounds = other.bounds;
      if (!isAlike || bounds == null || view.draws.get(index).isLifted) {
        continue;
      }
      tried++;
      for (BigInteger value : new BigInteger[] {near, near.add(signum(far.subtract(near)))}) {
        Node met = both(value, index, near);
        Node apart = both(value, index, far);
        if (met != null && apart != null && shows.test(met, apart)) {
          return bounds.parameter;
        }
      }
    }
    return -1;
  }

  private static BigInteger signum(BigInteger number) {
    return BigInteger.valueOf(number.signum());
  }

  private @Nullable Node both(BigInteger value, int other, BigInteger otherValue) {
    Draft draft = new Draft(input);
    draft.set(draft.draws.get(other), otherValue, false);
    return moved(draft, value);
  }
}
