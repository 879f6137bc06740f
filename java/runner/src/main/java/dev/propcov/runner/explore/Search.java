package dev.propcov.runner.explore;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonArray;
import dev.propcov.runner.explore.Corpus.Entry;
import dev.propcov.runner.explore.Finds.Find;
import dev.propcov.runner.explore.Tries.Try;
import dev.propcov.runner.explore.choice.Bound;
import dev.propcov.runner.explore.choice.Compared;
import dev.propcov.runner.explore.choice.Draft;
import dev.propcov.runner.explore.choice.Input;
import dev.propcov.runner.explore.choice.Mutator;
import dev.propcov.runner.explore.choice.Neighbours;
import dev.propcov.runner.explore.choice.Node;
import dev.propcov.runner.explore.choice.Shrinker;
import dev.propcov.runner.explore.choice.Space;
import dev.propcov.runner.explore.framework.Ending;
import dev.propcov.runner.explore.watch.Aim;
import dev.propcov.runner.explore.watch.Assumptions;
import dev.propcov.runner.explore.watch.Watch;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Looks for inputs that fail or reach goals, until the budget is spent.
 *
 * <p>It has several moves, each with a share of the time. Time, and not tries, is also what inputs,
 * bounds and aims take turns in, so that slow ones cannot crowd out the rest.
 */
final class Search {
  /** The tries of one move, and how long they may take. */
  private static final int BATCH = 40;

  private static final long BATCH_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final long HEARTBEAT = TimeUnit.MILLISECONDS.toNanos(500);

  /** Of the budget: what shrinking may take in all, and for one find. */
  private static final double SHRINKING = 0.45;

  private static final double ONE_SHRINKING = 0.12;

  /** A stack's depth differs between JVMs, so an overflow is reported this far from its edge. */
  private static final int OVERFLOW_MARGIN = 16;

  /** How many times larger a size may get in one step. */
  private static final BigDecimal GROWTH = BigDecimal.valueOf(16);

  /** Until this many tries have been judged, an open goal says nothing against an assumption. */
  private static final int BEFORE_TRESPASSING = 300;

  private static final class Move {
    final int share;

    /** Makes a batch of tries, and tells whether it had anything to start from. */
    final BooleanSupplier action;

    long spentNanos;

    Move(int share, BooleanSupplier action) {
      this.share = share;
      this.action = action;
    }
  }

  private final Task task;
  private final Random random;
  private final Tries tries;
  private final Finds finds;
  private final Budget budget;
  private final Journal journal;
  private final Corpus corpus;
  private final Mutator mutator;
  private final List<Move> moves = new ArrayList<>();
  private final Set<Input> shrunk = new HashSet<>();
  private final Set<Ending.Kind> troubles = EnumSet.noneOf(Ending.Kind.class);
  private long count;
  private long judged;
  private long batchEnd;
  private long shrinkingNanos;
  private long heartbeat;
  private long lastNews;
  private long saved;

  Search(
      Task task,
      Space space,
      Random random,
      Tries tries,
      Finds finds,
      Budget budget,
      Journal journal) {
    this.task = task;
    this.random = random;
    this.tries = tries;
    this.finds = finds;
    this.budget = budget;
    this.journal = journal;
    corpus = new Corpus(random);
    mutator = new Mutator(space, () -> corpus.pick(corpus.own).input);
    moves.add(new Move(2, this::generate));
    moves.add(new Move(4, () -> vary(corpus.own, false)));
    moves.add(new Move(3, this::lift));
    moves.add(new Move(1, () -> vary(corpus.own, true)));
    moves.add(new Move(2, () -> vary(corpus.lifted, true)));
    moves.add(new Move(2, this::aim));
    moves.add(new Move(1, this::trespass));
  }

  void run() {
    attempt(Node.simplest(), null);
    for (Node earlier : CorpusFile.read(task.corpus)) {
      if (!budget.hasUsed(0.6)) {
        attempt(earlier, null);
      }
    }
    // Bounds that are computed show as such only after a few tries.
    for (int i = 0; i < 200 && (i < 5 || !budget.hasUsed(0.3)) && !budget.hasUsed(1); i++) {
      attempt(Node.random(), null);
    }
    long last = budget.elapsed();
    while (!budget.hasUsed(1)
        && (task.hunts || finds.hasOpenGoals() || finds.unsettled() != null)) {
      Find find = finds.unsettled();
      boolean mayShrink =
          shrinkingNanos < SHRINKING * (double) budget.elapsed()
              || budget.hasUsed(0.9)
              || !(task.hunts || finds.hasOpenGoals());
      if (find != null && mayShrink) {
        settle(find);
        shrinkingNanos += budget.elapsed() - last;
      } else {
        Move move =
            Collections.min(moves, Comparator.comparingLong(it -> it.spentNanos / it.share));
        batchEnd = last + BATCH_NANOS;
        move.spentNanos += move.action.getAsBoolean() ? budget.elapsed() - last : BATCH_NANOS;
      }
      last = budget.elapsed();
    }
    for (Find find = finds.unsettled(); find != null; find = finds.unsettled()) {
      finds.settle(find, find.input);
    }
    report(true);
    if (judged == 0) {
      journal.note("the generators or the assumptions refused every input of the search");
    }
  }

  private boolean hasBatchTime(int done) {
    return done == 0 || (done < BATCH && budget.elapsed() < batchEnd);
  }

  private boolean generate() {
    for (int i = 0; hasBatchTime(i); i++) {
      attempt(Node.random(), null);
    }
    return true;
  }

  private boolean vary(List<Entry> entries, boolean lifts) {
    if (entries.isEmpty() || corpus.own.isEmpty()) {
      return false;
    }
    Entry entry = corpus.pick(entries);
    long before = budget.elapsed();
    walk(entry.input, lifts);
    entry.spentNanos += budget.elapsed() - before;
    return true;
  }

  /**
   * Varies an input. Now and then it goes on from a variation, which gets farther from the start.
   */
  private void walk(Input start, boolean lifts) {
    Compared compared = new Compared();
    Input input = attempt(start.root, compared).input;
    for (int i = 0; hasBatchTime(i); i++) {
      Try next = attempt(mutator.vary(input, compared, lifts), null);
      if (next.ending.kind == Ending.Kind.PASSED
          && next.input.elements < 2 * start.elements + 64
          && random.nextInt(8) == 0) {
        input = next.input;
      }
    }
  }

  private boolean lift() {
    if (corpus.own.isEmpty()) {
      return false;
    }
    for (int i = 0; hasBatchTime(i); ) {
      Input input =
          random.nextInt(4) == 0
              ? attempt(Node.random(), null).input
              : corpus.pick(corpus.own).input;
      List<Bound> bounds = Mutator.liftable(input);
      if (bounds.isEmpty()) {
        return i > 0;
      }
      Bound bound = Collections.min(bounds, Comparator.comparingLong(it -> it.spentNanos));
      long before = budget.elapsed();
      for (int end = i + 5; i < end && hasBatchTime(i); i++) {
        attempt(mutator.lift(input, bound), null);
      }
      bound.spentNanos += budget.elapsed() - before;
    }
    return true;
  }

  /** Learns which open goals lie behind an assumption. A try that breaks one finds nothing else. */
  private boolean trespass() {
    if (task.preconditions.holdAll()
        || judged < BEFORE_TRESPASSING
        || corpus.own.isEmpty()
        || !finds.mayBlameAssumptions()) {
      return false;
    }
    Compared compared = new Compared();
    Input input = attempt(corpus.pick(corpus.own).input.root, compared).input;
    for (int i = 0; hasBatchTime(i); i++) {
      Node template = mutator.vary(input, compared, false);
      Assumptions.waive();
      Try attempt = tries.run(template, null);
      finds.offer(Assumptions.restore() ? new Try(attempt.input, Ending.DISCARDED, null) : attempt);
    }
    return true;
  }

  /** Takes the open aim that has had least time, and moves the input that came nearest. */
  private boolean aim() {
    Aim aim =
        task.aims.stream()
            .filter(it -> it.nearest != null && it.nearestDistance > 0 && !finds.isReached(it.goal))
            .min(Comparator.comparingLong(it -> it.spentNanos))
            .orElse(null);
    if (aim == null || corpus.own.isEmpty()) {
      return false;
    }
    long before = budget.elapsed();
    boolean walks = random.nextInt(3) == 0;
    for (int i = 0;
        aim.nearest != null && aim.nearestDistance > 0 && hasBatchTime(i);
        i += walks ? BATCH : 2) {
      if (walks) {
        walk(aim.nearest, random.nextBoolean());
      } else {
        approach(aim, aim.nearest);
      }
    }
    aim.spentNanos += budget.elapsed() - before;
    return true;
  }

  /** Moves one number by the distance that is left, and then as far as the gain suggests. */
  private void approach(Aim aim, Input from) {
    Draft view = new Draft(from);
    List<Integer> numbers = new ArrayList<>();
    List<Integer> compared = new ArrayList<>();
    for (int index = 0; index < view.size(); index++) {
      BigDecimal number = view.number(index);
      if (number != null) {
        boolean isOperand =
            number.compareTo(aim.nearestLeft) == 0 || number.compareTo(aim.nearestRight) == 0;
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
            ? aim.nearestRight
                .subtract(aim.nearestLeft)
                .add(BigDecimal.valueOf(random.nextInt(3) - 1))
            : BigDecimal.valueOf(
                1L
                    << random.nextInt(
                        1 + random.nextInt(now != null && view.isCount(index) ? 4 : 24)));
    step = random.nextInt(takesOperand ? 3 : 2) == 0 ? step.negate() : step;
    for (int round = 0;
        now != null && round < 8 && aim.nearestDistance > 0 && !budget.hasUsed(1);
        round++) {
      double before = aim.nearestDistance;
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
      long start = budget.elapsed();
      attempt(draft.root, null);
      double gain = before - aim.nearestDistance;
      double next = step.doubleValue() * aim.nearestDistance / gain;
      if (gain <= 0
          || !Double.isFinite(next)
          || (budget.elapsed() - start) * GROWTH.longValue() > task.tryNanos) {
        return;
      }
      step = BigDecimal.valueOf(next);
    }
  }

  private void settle(Find find) {
    if (!find.holds.test(attempt(find.input.root, null))) {
      finds.doubt(find);
      return;
    }
    Input smallest = find.input;
    long end = budget.elapsed() + (long) (ONE_SHRINKING * (double) budget.nanos);
    if (!shrunk.contains(smallest)) {
      smallest =
          Shrinker.shrink(
              smallest,
              template -> inputIf(find, template),
              () -> budget.elapsed() < end && !budget.hasUsed(1.05));
      shrunk.add(smallest);
    }
    if (find.overflowsStack) {
      Input deeper = inputIf(find, Neighbours.enlarged(smallest, OVERFLOW_MARGIN));
      smallest = deeper != null ? deeper : find.input;
    } else if (!find.fails) {
      corpus.add(smallest);
    }
    finds.settle(find, smallest);
    report(find.fails);
  }

  private @Nullable Input inputIf(Find find, Node template) {
    Try attempt = attempt(template, null);
    return find.holds.test(attempt) ? attempt.input : null;
  }

  private Try attempt(Node template, @Nullable Compared log) {
    Try attempt = tries.run(template, log);
    Ending.Kind kind = attempt.ending.kind;
    count++;
    judged += attempt.ending.counts() ? 1 : 0;
    int version = finds.version;
    finds.offer(attempt);
    if (kind == Ending.Kind.PASSED) {
      Watch.teachAims(attempt.input);
    }
    if (corpus.offer(attempt.input, attempt.ending) || finds.version > version) {
      lastNews = budget.elapsed();
    }
    if ((kind == Ending.Kind.TOO_SLOW || kind == Ending.Kind.TOO_LARGE) && troubles.add(kind)) {
      String reason = kind == Ending.Kind.TOO_SLOW ? "time" : "memory";
      journal.send(
          Journal.of("abandoned")
              .add("reason", reason)
              .add("elements", attempt.input.elements)
              .add("choices", attempt.input.root.toString()));
    }
    if (budget.elapsed() - heartbeat > HEARTBEAT) {
      report(false);
    }
    return attempt;
  }

  /** Tells the core of the effort so far, and now and then stores the corpus. */
  private void report(boolean mustStore) {
    heartbeat = budget.elapsed();
    JsonArray approaches = Json.array();
    task.aims.stream()
        .filter(aim -> aim.nearest != null)
        .forEach(aim -> approaches.add(aim.toJson()));
    journal.send(
        Journal.of("progress")
            .add("tries", count)
            .add("millis", TimeUnit.NANOSECONDS.toMillis(heartbeat))
            .add("quietMillis", TimeUnit.NANOSECONDS.toMillis(heartbeat - lastNews))
            .add("approaches", approaches)
            .add("discarded", Json.array(finds.discardedGoals())));
    if (mustStore || (lastNews > saved && heartbeat - saved > 4 * HEARTBEAT)) {
      saved = heartbeat;
      List<Input> inputs = finds.inputs();
      corpus.own.forEach(entry -> inputs.add(entry.input));
      corpus.lifted.forEach(entry -> inputs.add(entry.input));
      try {
        CorpusFile.write(task.corpus, inputs);
      } catch (IOException e) {
        journal.note("the corpus could not be stored: " + e);
      }
    }
  }
}
