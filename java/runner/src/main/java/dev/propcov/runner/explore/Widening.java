package dev.propcov.runner.explore;

import dev.propcov.runner.explore.choice.Compared;
import dev.propcov.runner.explore.choice.Mutator;
import dev.propcov.runner.explore.choice.Node;
import dev.propcov.runner.explore.choice.Place;
import dev.propcov.runner.explore.choice.Space;
import java.util.Random;
import java.util.function.BooleanSupplier;

/**
 * The move that puts a value of another shape in the place of a generator's. It comes late and
 * gives up early, so that what the generators can make is found first and loses few tries.
 */
final class Widening {
  /** Until this many tries have been judged, an open target says nothing against a shape. */
  private static final int BEFORE = 300;

  /** Slow tries may never get so far, so it also begins once this share of the time is gone. */
  private static final double AT_THE_LATEST = 0.5;

  /** What a place gets, from its last find on. */
  private static final int TRIES_PER_PLACE = 1_500;

  private static final int VARIATIONS = 4;

  private final Space space;
  private final Random random;
  private final Finds finds;
  private final Corpus corpus;
  private final Attempts attempts;
  private final Mutator mutator;

  Widening(
      Space space, Random random, Finds finds, Corpus corpus, Attempts attempts, Mutator mutator) {
    this.space = space;
    this.random = random;
    this.finds = finds;
    this.corpus = corpus;
    this.attempts = attempts;
    this.mutator = mutator;
  }

  /** Makes one turn of tries, and tells whether it had anything to start from. */
  boolean turn(BooleanSupplier goesOn) {
    long start = attempts.count;
    boolean isDue = attempts.judged >= BEFORE || attempts.areLate(AT_THE_LATEST);
    while (isDue && (attempts.count == start || goesOn.getAsBoolean())) {
      // A forgotten constant or subtype may fail on lines that are covered.
      Place place = space.leastWidened(TRIES_PER_PLACE, finds.hasOpenTargets());
      if (place == null) {
        break;
      }
      long before = attempts.count;
      int version = finds.version;
      Compared compared = new Compared(random.nextInt());
      Tries.Try first = attempts.make(template(place), compared);
      boolean isJudged = first.ending.counts() && first.input.isWidened();
      for (int i = 0; isJudged && i < VARIATIONS && goesOn.getAsBoolean(); i++) {
        attempts.make(mutator.vary(first.input, compared, false), mutator.lastChanges());
      }
      long spent = isJudged ? attempts.count - before : VARIATIONS;
      place.spent = finds.version > version ? 0 : place.spent + spent;
    }
    return attempts.count > start;
  }

  /** The corpus may have no input that comes to the place, as where only an empty list was new. */
  private Node template(Place place) {
    int choice = random.nextInt(3);
    if (choice == 0 && !corpus.widened.isEmpty()) {
      return corpus.pick(corpus.widened).input.root;
    }
    return place.widen(choice == 1 ? Node.random() : corpus.pick(corpus.own).input.root);
  }
}
