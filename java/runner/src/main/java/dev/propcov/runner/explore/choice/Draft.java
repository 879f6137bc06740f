package dev.propcov.runner.explore.choice;

import static dev.propcov.runner.explore.choice.Input.drawnBy;
import static dev.propcov.runner.explore.choice.Input.rangeOf;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A copy of an input that may be changed, with its parts listed in the order of the tree. */
public final class Draft {
  /** A size that grows by more than this gets the simplest elements, and not random ones. */
  private static final int MAX_RANDOM_GROWTH = 200;

  public final Node root;
  final List<Node> draws = new ArrayList<>();
  final List<Node> spans = new ArrayList<>();

  private @Nullable List<Loop> loops;

  public Draft(Input input) {
    this(input.root.copy());
  }

  Draft(Node root) {
    this.root = root;
    list(root);
  }

  private void list(Node span) {
    spans.add(span);
    for (int i = 0; i < span.children.size(); i++) {
      Node child = span.children.get(i);
      if (child.isSpan()) {
        list(child);
      } else if (child.range != null) {
        draws.add(child);
      }
    }
  }

  List<Loop> loops() {
    if (loops == null) {
      loops = new ArrayList<>();
      for (Node span : spans) {
        for (int at = 0; at < span.children.size(); at++) {
          Loop loop = Loop.at(span, at);
          if (loop != null) {
            loops.add(loop);
          }
        }
      }
    }
    return loops;
  }

  /** The draws that lie past a bound. */
  List<Node> past(Bound bound) {
    List<Node> past = new ArrayList<>(draws);
    past.removeIf(draw -> !draw.isLifted || !bound.equals(rangeOf(draw).passedBy(drawnBy(draw))));
    return past;
  }

  /** How many draws there are. */
  public int size() {
    return draws.size();
  }

  /** The number that a draw stands for. Null for one that only picks. */
  public @Nullable BigDecimal number(int index) {
    Range range = rangeOf(draws.get(index));
    return range.kind == Kind.PICK ? null : range.scaled(drawnBy(draws.get(index)));
  }

  /** Whether a draw says how many elements follow. */
  public boolean isCount(int index) {
    return Values.isCount(rangeOf(draws.get(index)));
  }

  /** Tells whether the draw could take that number. */
  public boolean setNumber(int index, BigDecimal number, boolean mayLift) {
    return set(draws.get(index), rangeOf(draws.get(index)).unscaled(number), mayLift);
  }

  /** Tells whether the draw has changed. */
  boolean set(Node draw, BigInteger value, boolean mayLift) {
    Range range = rangeOf(draw);
    boolean holds = range.holds(value);
    Bound bound = holds || !(mayLift || draw.isLifted) ? null : range.passedBy(value);
    if (value.equals(draw.value) || (!holds && (bound == null || bound.isComputed()))) {
      return false;
    }
    if (range.kind == Kind.SIZE
        && value.longValue() - drawnBy(draw).longValue() > MAX_RANDOM_GROWTH) {
      for (Node span : spans) {
        span.fills |= span.children.contains(draw);
      }
    }
    draw.value = value;
    draw.isLifted = !holds;
    return true;
  }

  /** Takes over the changed turns of a loop, after which the lists of parts are out of date. */
  boolean store(Loop loop, boolean mayLift) {
    BigInteger count = loop.store();
    return count.equals(loop.count.value) || set(loop.count, count, mayLift);
  }
}
