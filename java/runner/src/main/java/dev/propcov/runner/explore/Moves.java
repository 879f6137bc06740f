package dev.propcov.runner.explore;

import dev.propcov.runner.explore.Corpus.Entry;
import dev.propcov.runner.explore.Tries.Try;
import dev.propcov.runner.explore.choice.Bound;
import dev.propcov.runner.explore.choice.Compared;
import dev.propcov.runner.explore.choice.Draft;
import dev.propcov.runner.explore.choice.Input;
import dev.propcov.runner.explore.choice.Mutator;
import dev.propcov.runner.explore.choice.Node;
import dev.propcov.runner.explore.choice.Space;
import dev.propcov.runner.explore.framework.Ending;
import dev.propcov.runner.explore.watch.Condition;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.BooleanSupplier;

/**
 * The ways in which a search comes to its next inputs. Moves, and within them inputs, bounds and
 * conditions, take turns by their {@link Cost}, so that slow ones cannot crowd out the rest.
 */
final class Moves {
  /** The most tries of one turn, and what they may cost. */
  private static final int TURN = 40;

  private static final long TURN_COST = 10 * Cost.MILLISECOND;

  /** How many times larger a size may get in one step. */
  private static final BigDecimal GROWTH = BigDecimal.valueOf(16);

  /** An input that costs more does not grow further on the same way. */
  private static final long LARGE = 50 * Cost.MILLISECOND;

  /** Until this many tries have been judged, an open target says nothing against an assumption. */
  private static final int BEFORE_WAIVING = 300;

  /** How many bounds a short search steps past at its start. The outermost come first. */
  private static final int FIRST_BOUNDS = 12;

  private static final class Move {
    final String name;
    final int share;

    /** Makes one turn of tries, and tells whether it had anything to start from. */
    final BooleanSupplier action;

    long spent;

    Move(String name, int share, BooleanSupplier action) {
      this.name = name;
      this.share = share;
      this.action = action;
    }
  }

  private final Task task;
  private final Random random;
  private final Finds finds;
  private final Corpus corpus;
  private final Attempts attempts;
  private final Mutator mutator;
  private final List<Move> moves = new ArrayList<>();
  private long lastTry;
  private long lastCost;

  Moves(Task task, Space space, Random random, Finds finds, Corpus corpus, Attempts attempts) {
    this.task = task;
    this.random = random;
    this.finds = finds;
    this.corpus = corpus;
    this.attempts = attempts;
    mutator = new Mutator(space, () -> corpus.pick(corpus.own).input);
    moves.add(new Move("vary", 4, () -> vary(corpus.own, false)));
    moves.add(new Move("lift", 3, this::lift));
    moves.add(new Move("vary-past-bounds", 1, () -> vary(corpus.own, true)));
    moves.add(new Move("vary-lifted", 2, () -> vary(corpus.lifted, true)));
    moves.add(new Move("approach", 2, this::approach));
    moves.add(new Move("waive-assumptions", 1, this::waiveAssumptions));
    Widening widening = new Widening(space, random, finds, corpus, attempts, mutator);
    moves.add(new Move("widen", 2, () -> widening.turn(this::turnGoesOn)));
  }

  /** For a search that may have only a few dozen tries: an empty list or a zero opens many gaps. */
  void stepPastBounds() {
    if (corpus.own.isEmpty()) {
      return;
    }
    attempts.creditTo("lift");
    Input input = corpus.pick(corpus.own).input;
    List<Bound> bounds = Mutator.liftable(input);
    for (Bound bound : bounds.subList(0, Math.min(bounds.size(), FIRST_BOUNDS))) {
      Node template = Mutator.justPast(input, bound);
      if (template != null && finds.hasOpenTargets() && !attempts.areOver()) {
        attempts.make(template);
      }
    }
  }

  /** Gives a turn to the move that has had least of its share. */
  void next() {
    if (corpus.own.isEmpty()) {
      // Every move starts from an input that the property has judged.
      attempts.creditTo("open");
      attempts.make(Node.random());
      return;
    }
    Move move = moves.get(0);
    for (Move other : moves) {
      move = other.spent / other.share < move.spent / move.share ? other : move;
    }
    long before = attempts.cost;
    // Early turns are short, so that each move gets one even if tries are slow.
    lastTry = attempts.count + Math.max(4, Math.min(TURN, attempts.count / 16));
    lastCost = before + TURN_COST;
    attempts.creditTo(move.name);
    // A move that cannot start waits for about as long as the others' turns take.
    move.spent += move.action.getAsBoolean() ? attempts.cost - before : TURN * attempts.meanCost();
  }

  private boolean turnGoesOn() {
    return attempts.count < lastTry && attempts.cost < lastCost && !attempts.areOver();
  }

  private boolean vary(List<Entry> entries, boolean lifts) {
    if (entries.isEmpty()) {
      return false;
    }
    Entry entry = corpus.pick(entries);
    long before = attempts.cost;
    walk(entry.input, lifts);
    entry.spent += attempts.cost - before;
    return true;
  }

  /**
   * Varies an input. Now and then it goes on from a variation, which gets farther from the start.
   */
  private void walk(Input start, boolean lifts) {
    Compared compared = new Compared(random.nextInt());
    Input input = attempts.make(start.root, compared).input;
    do {
      Try next = attempts.make(mutator.vary(input, compared, lifts), mutator.lastChanges());
      if (next.ending.kind == Ending.Kind.PASSED
          && next.input.elements < 2 * start.elements + 64
          && random.nextInt(8) == 0) {
        input = next.input;
      }
    } while (turnGoesOn());
  }

  /** Takes inputs past the bound that has had least. */
  private boolean lift() {
    boolean hasLifted = false;
    do {
      Input input =
          random.nextInt(4) == 0
              ? attempts.make(Node.random()).input
              : corpus.pick(corpus.own).input;
      List<Bound> bounds = Mutator.liftable(input);
      if (bounds.isEmpty()) {
        return hasLifted;
      }
      Bound bound = Collections.min(bounds, Comparator.comparingLong(it -> it.spent));
      long before = attempts.cost;
      for (int i = 0; i == 0 || (i < 5 && turnGoesOn()); i++) {
        attempts.make(mutator.lift(input, bound));
      }
      bound.spent += attempts.cost - before;
      hasLifted = true;
    } while (turnGoesOn());
    return true;
  }

  /** Learns which open targets lie behind an assumption. */
  private boolean waiveAssumptions() {
    if (task.preconditions.holdAll()
        || attempts.judged < BEFORE_WAIVING
        || !finds.mayBlameAssumptions()) {
      return false;
    }
    Compared compared = new Compared(random.nextInt());
    Input input = attempts.make(corpus.pick(corpus.own).input.root, compared).input;
    do {
      attempts.makeWithoutAssumptions(mutator.vary(input, compared, false));
    } while (turnGoesOn());
    return true;
  }

  /** Takes the open condition that has had least, and moves the input that came nearest. */
  private boolean approach() {
    Condition condition = null;
    for (Condition each : task.conditions) {
      if (each.nearest != null
          && each.nearestDistance > 0
          && (condition == null || each.spent < condition.spent)
          && !finds.isReached(each.target)) {
        condition = each;
      }
    }
    if (condition == null || condition.nearest == null) {
      return false;
    }
    long before = attempts.cost;
    if (random.nextInt(3) == 0) {
      walk(condition.nearest, random.nextBoolean());
    } else {
      // An input may have no number that can move.
      for (int i = 0; i < TURN / 2 && condition.nearestDistance > 0 && turnGoesOn(); i++) {
        descend(condition, condition.nearest);
      }
    }
    condition.spent += Math.max(attempts.cost - before, TURN * attempts.meanCost());
    return attempts.cost > before;
  }

  /** Moves one number by the distance that is left, and then as far as the gain suggests. */
  private void descend(Condition condition, Input from) {
    Draft view = new Draft(from);
    List<Integer> numbers = new ArrayList<>();
    List<Integer> compared = new ArrayList<>();
    for (int index = 0; index < view.size(); index++) {
      BigDecimal number = view.number(index);
      if (number != null) {
        boolean isOperand =
            number.compareTo(condition.nearestLeft) == 0
                || number.compareTo(condition.nearestRight) == 0;
        (isOperand ? compared : numbers).add(index);
      }
    }
    boolean takesOperand = !compared.isEmpty() && (numbers.isEmpty() || random.nextBoolean());
    List<Integer> some = takesOperand ? compared : numbers;
    int index = some.isEmpty() ? -1 : some.get(random.nextInt(some.size()));
    BigDecimal now = index < 0 ? null : view.number(index);
    // A size grows by little until that is seen to help, so that no huge list is made in vain.
    BigDecimal step =
        takesOperand && !view.isCount(index)
            ? condition
                .nearestRight
                .subtract(condition.nearestLeft)
                .add(BigDecimal.valueOf(random.nextInt(3) - 1))
            : BigDecimal.valueOf(
                1L
                    << random.nextInt(
                        1 + random.nextInt(now != null && view.isCount(index) ? 4 : 24)));
    step = random.nextInt(takesOperand ? 3 : 2) == 0 ? step.negate() : step;
    for (int round = 0;
        now != null && round < 8 && condition.nearestDistance > 0 && !attempts.areOver();
        round++) {
      double before = condition.nearestDistance;
      BigDecimal previous = now;
      // A size grows in stages, so that a list too long for the time limit is never made.
      now =
          view.isCount(index)
              ? now.add(step.min(now.add(BigDecimal.TEN).multiply(GROWTH)))
              : now.add(step);
      step = now.subtract(previous);
      Draft draft = new Draft(from);
      if (!draft.setNumber(index, now, true)) {
        return;
      }
      long start = attempts.cost;
      attempts.make(draft.root);
      double gain = before - condition.nearestDistance;
      double next = step.doubleValue() * condition.nearestDistance / gain;
      if (gain <= 0 || !Double.isFinite(next) || attempts.cost - start > LARGE) {
        return;
      }
      step = BigDecimal.valueOf(next);
    }
  }
}
