package dev.propcov.runner.mutate.line;

import dev.propcov.runner.explore.framework.Ending;
import dev.propcov.runner.explore.framework.Subject;
import dev.propcov.runner.guard.Guard;
import dev.propcov.runner.mutate.line.Snapshots.Snapshot;
import java.lang.reflect.Field;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs one try many times, with and without mutants. Each run finds the arguments, the test's
 * instance and the static fields as the first did.
 */
final class Runs {
  private final Subject subject;
  private final Snapshots snapshots;
  private final List<Field> statics;
  private final @Nullable Object[] arguments;
  private final Snapshot input;
  private Snapshot before;

  /** As the first run left things, if it changed them. */
  private @Nullable Snapshot after;

  private boolean hasRunAgain;

  /** Of the latest run. */
  private long steps;

  /** Of the first. */
  long ownSteps;

  /** Whether the first run changed what outlives the try. */
  boolean changesState;

  Runs(Subject subject, Snapshots snapshots, List<Field> statics, @Nullable Object[] arguments) {
    this.subject = subject;
    this.snapshots = snapshots;
    this.statics = statics;
    this.arguments = arguments;
    input = snapshots.take(Collections.emptyList(), arguments);
    before = state();
  }

  private Snapshot state() {
    return snapshots.take(statics, Outputs.instance);
  }

  /** False if the arguments hold an object that cannot be put back. */
  boolean hasWholeInput() {
    return input.isWhole;
  }

  /** With no mutant. It leaves the marks in {@link Live}. */
  Ending first() {
    Ending ending = run(Live.MARKING, -1, null);
    ownSteps = steps;
    changesState = before.hasChanged();
    return ending;
  }

  Ending again(int mutant, @Nullable Sight sight) {
    if (!hasRunAgain && changesState) {
      after = state();
    }
    hasRunAgain = true;
    putBack();
    return run(mutant, mutant == Live.NONE ? -1 : ownSteps, sight);
  }

  /** Whether a second run goes as the first did, unless that one also ran initializers. */
  boolean repeats(Ending first) {
    boolean hasLoadedClasses = before.isOutdated();
    return again(Live.NONE, null).kind == first.kind && (hasLoadedClasses || steps == ownSteps);
  }

  /** The arguments as they were generated. */
  @Nullable Object[] arguments() {
    input.restore();
    return arguments;
  }

  private void putBack() {
    input.restore();
    if (before.isOutdated()) {
      before = state();
      after = null;
    } else {
      before.restore();
    }
  }

  private Ending run(int mode, long allowed, @Nullable Sight sight) {
    Ending ending;
    Outputs.showTo(sight);
    Live.begin(mode, allowed);
    try {
      ending = subject.run(arguments.clone());
    } finally {
      steps = Live.end();
      Outputs.showTo(null);
    }
    if (mode >= 0) {
      // An interrupt that a mutant left would fail the next run.
      Thread.interrupted();
    }
    return Guard.hasBlocked() ? Ending.BLOCKED : Live.hasStopped() ? Ending.TOO_SLOW : ending;
  }

  /** Leaves the state as the first run did, for the next try. */
  void close() {
    if (hasRunAgain) {
      putBack();
      if (after != null) {
        after.restore();
      }
    }
  }
}
