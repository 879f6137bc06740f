package dev.propcov.runner.explore;

import dev.propcov.runner.explore.Finds.Find;
import dev.propcov.runner.explore.Tries.Try;
import dev.propcov.runner.explore.choice.Input;
import dev.propcov.runner.explore.choice.Neighbours;
import dev.propcov.runner.explore.choice.Node;
import dev.propcov.runner.explore.choice.Shrinker;
import dev.propcov.runner.explore.choice.Space;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Looks for inputs that fail or reach targets, and shrinks them.
 *
 * <p>What a search with a number of tries does next depends only on its seed, and on the number and
 * {@link Cost} of its tries. Time only cuts it short. Any other search also ends a step that would
 * leave the others no time, and charges a slow try by the clock.
 */
final class Search {
  /** Bounds that are computed show as such only after some random tries. */
  private static final int FEWEST_OPENING_TRIES = 5;

  private static final int OPENING_TRIES = 200;

  /** A short search is for gaps that the framework's random tries have just missed. */
  private static final int SHORT_OPENING_TRIES = 20;

  /** Of all cost, what shrinking may take while there is more to look for. */
  private static final double SHRINKING = 0.45;

  /** What shrinking a failure may cost if time has no say. A target's input gets a quarter. */
  private static final long ONE_SHRINKING = 400 * Cost.MILLISECOND;

  /** A stack's depth differs between JVMs, so an overflow is reported this far from its edge. */
  private static final int OVERFLOW_MARGIN = 16;

  private final Task task;
  private final Finds finds;
  private final Budget budget;
  private final Journal journal;
  private final Corpus corpus;
  private final Attempts attempts;
  private final Moves moves;
  private final Set<Input> shrunk = new HashSet<>();
  private long shrinkingCost;

  Search(
      Task task,
      Space space,
      Random random,
      Tries tries,
      Finds finds,
      Budget budget,
      Journal journal) {
    this.task = task;
    this.finds = finds;
    this.budget = budget;
    this.journal = journal;
    corpus = new Corpus(random);
    attempts = new Attempts(task, tries, finds, corpus, budget, journal);
    moves = new Moves(task, space, random, finds, corpus, attempts);
  }

  void run() {
    open();
    if (!task.gaps.isEmpty()) {
      moves.stepPastBounds();
    }
    while (!budget.hasUsed(1)) {
      Find find = finds.unsettled();
      boolean searches = !attempts.areOver() && (task.seeksFailures || finds.hasOpenTargets());
      boolean isDue = shrinkingCost < SHRINKING * (double) attempts.cost || attempts.areLate(0.9);
      if (find != null && (isDue || !searches)) {
        long before = attempts.cost;
        settle(find);
        shrinkingCost += attempts.cost - before;
      } else if (searches) {
        moves.next();
      } else {
        break;
      }
    }
    if (task.isCounted() && budget.hasUsed(1)) {
      journal.note(
          "time ended the search before searchTries did, so it may not repeat; raise budget");
    }
    for (Find find = finds.unsettled(); find != null; find = finds.unsettled()) {
      finds.settle(find, find.input);
    }
    attempts.report(true);
    if (attempts.judged == 0) {
      journal.note("the generators or the assumptions refused every input of the search");
    }
  }

  /** The simplest input, those of the last search, and random ones. */
  private void open() {
    attempts.creditTo("open");
    attempts.make(Node.simplest());
    for (Node earlier : CorpusFile.read(task.corpus)) {
      if (!attempts.areLate(0.6) && !attempts.areOver()) {
        attempts.make(earlier);
      }
    }
    int most = task.gaps.isEmpty() ? OPENING_TRIES : SHORT_OPENING_TRIES;
    for (int i = 0; i < most && !attempts.areOver(); i++) {
      if (i >= FEWEST_OPENING_TRIES && attempts.areLate(0.3)) {
        break;
      }
      attempts.make(Node.random());
    }
  }

  private void settle(Find find) {
    attempts.creditTo("shrink");
    if (!find.holds.test(attempts.make(find.input.root))) {
      finds.doubt(find);
      return;
    }
    Input smallest = find.input;
    if (!shrunk.contains(smallest)) {
      long lastCost = attempts.cost + (find.fails ? ONE_SHRINKING : ONE_SHRINKING / 4);
      double lastShare = 0.12 + (double) budget.elapsed() / (double) budget.nanos;
      smallest =
          Shrinker.shrink(
              smallest,
              template -> inputIf(find, template),
              () ->
                  (task.isCounted() ? attempts.cost < lastCost : !attempts.areLate(lastShare))
                      && !budget.hasUsed(1.05));
      shrunk.add(smallest);
    }
    if (find.overflowsStack) {
      Input deeper = inputIf(find, Neighbours.enlarged(smallest, OVERFLOW_MARGIN));
      smallest = deeper != null ? deeper : find.input;
    } else if (!find.fails) {
      corpus.add(smallest);
    }
    finds.settle(find, smallest);
    attempts.report(find.fails);
  }

  private @Nullable Input inputIf(Find find, Node template) {
    Try attempt = attempts.make(template);
    return find.holds.test(attempt) ? attempt.input : null;
  }
}
