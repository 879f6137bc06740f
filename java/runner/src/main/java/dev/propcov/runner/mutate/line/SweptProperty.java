package dev.propcov.runner.mutate.line;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonArray;
import com.eclipsesource.json.JsonObject;
import dev.propcov.runner.explore.framework.Ending;
import dev.propcov.runner.explore.framework.Subject;
import dev.propcov.runner.guard.Guard;
import dev.propcov.runner.plan.Plan;
import dev.propcov.runner.plan.Planned;
import dev.propcov.runner.session.Events;
import dev.propcov.runner.session.Watchdog;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One property in a sweep. Its framework generates its tries as ever. Each runs with no mutant, and
 * then with those that it infects. A failure is a kill only if the try passes again without the
 * mutant.
 */
final class SweptProperty {
  private static final int SCREENING_TRIES = 12;

  /** What the test is handed is compared on so many infecting tries, and then on every so many. */
  private static final int ALWAYS_COMPARED = 16;

  /** For a mutant that waits, or spends its time in a library, where it makes no steps. */
  private static final long SPARE_NANOS = TimeUnit.SECONDS.toNanos(2);

  private static final long SLOWDOWN = 20;

  /** A try with more steps takes about a millisecond. */
  private static final long HEAVY_STEPS = 100_000;

  /** Ends the framework's tries. */
  private static final class Enough extends RuntimeException {
    private static final long serialVersionUID = 1;

    Enough() {
      super("PropCov needs no more tries", null, false, false);
    }
  }

  /** What this round has seen of one mutant. */
  private static final class Seen {
    int infections;
    int replays;
    int discards;
    boolean isReached;
    boolean infectsOutside;
    @Nullable JsonObject difference;
  }

  final Planned planned;
  private final Sweep sweep;
  private final List<String> stateClasses;
  private final boolean screens;
  private final BitSet decided = new BitSet();
  private final Map<Integer, Seen> seen = new TreeMap<>();
  private volatile Thread worker = Thread.currentThread();

  /** False if a try cannot run twice. The core then replays the whole property. */
  private boolean repeats;

  private @Nullable Subject subject;
  private List<Field> statics = Collections.emptyList();
  private boolean isScreening;
  private boolean isInTry;
  private boolean keepsState;
  private @Nullable String spoiltBy;
  private int tries;
  private int passes;
  private int doubtfulTries;
  private long mostSteps;
  private int mutantOn = Live.NONE;
  private long deadline;

  SweptProperty(Sweep sweep, Planned planned, JsonObject task) {
    this.sweep = sweep;
    this.planned = planned;
    stateClasses = Plan.strings(task.get("state"));
    screens = task.get("screens").asBoolean();
    repeats = task.get("repeats").asBoolean();
    task.get("decided").asArray().forEach(mutant -> decided.set(mutant.asInt()));
  }

  /** Tells whether it takes part in the round. */
  boolean begin(boolean screening) {
    if (screening && !(screens && repeats)) {
      return false;
    }
    isScreening = screening;
    seen.clear();
    tries = 0;
    passes = 0;
    send(message("began").add("isScreening", screening));
    Live.begin(Live.MARKING, -1);
    return true;
  }

  void open(Subject given) {
    subject = given;
    worker = Thread.currentThread();
    statics = sweep.mutants.snapshots.staticsOf(stateClasses);
    Outputs.instance = null;
    Live.begin(Live.MARKING, -1);
  }

  void close() {
    subject = null;
    Live.begin(Live.MARKING, -1);
  }

  /**
   * Notes what has run since the last try: generators, set-up, or a test's code around its checks.
   */
  private long endPause() {
    long steps = Live.end();
    Live.takeMarks((mutant, isInfected) -> of(mutant).infectsOutside |= isInfected);
    return steps;
  }

  boolean awaitsTry() {
    return subject != null && !isInTry;
  }

  /** Stands in for one of the framework's tries. */
  @Nullable Object take(Object[] call) {
    Subject own = Objects.requireNonNull(subject);
    long generating = endPause();
    if (spoiltBy != null) {
      throw new Enough();
    }
    Runs runs = new Runs(own, sweep.mutants.snapshots, statics, own.takeTry(call).toArray());
    isInTry = true;
    try {
      judge(runs);
      runs.close();
    } finally {
      isInTry = false;
    }
    mostSteps = Math.max(mostSteps, generating + runs.ownSteps);
    if (spoiltBy != null || (isScreening && tries == SCREENING_TRIES)) {
      throw new Enough();
    }
    Live.begin(Live.MARKING, -1);
    return own.passed();
  }

  private Seen of(int mutant) {
    return seen.computeIfAbsent(mutant, first -> new Seen());
  }

  private void judge(Runs runs) {
    tries++;
    long start = System.nanoTime();
    Ending own = runs.first();
    long limit = SPARE_NANOS + SLOWDOWN * (System.nanoTime() - start);
    // The first try also fills what is made lazily.
    keepsState |= runs.changesState && tries > 1;
    passes += own.kind == Ending.Kind.PASSED ? 1 : 0;
    List<Integer> due = new ArrayList<>();
    Live.takeMarks(
        (mutant, isInfected) -> {
          Seen record = of(mutant);
          record.isReached = true;
          if (isInfected && isDue(mutant, ++record.infections, runs.ownSteps > HEAVY_STEPS)) {
            due.add(mutant);
          }
        });
    if (!holds(own) || !repeats || due.isEmpty()) {
      return;
    }
    if (!runs.hasWholeInput() && Integer.bitCount(++doubtfulTries) == 1) {
      repeats = runs.repeats(own);
    }
    Comparison comparison = new Comparison(runs, sweep.visible);
    for (int i = 0; i < due.size() && repeats && spoiltBy == null; i++) {
      replay(due.get(i), runs, own.kind == Ending.Kind.PASSED ? comparison : null, limit);
    }
  }

  /** Whether an unmutated run went as it should. */
  private boolean holds(Ending ending) {
    if (ending.kind == Ending.Kind.FAILED) {
      spoiltBy = ending.cause();
    } else if (ending.kind == Ending.Kind.BLOCKED) {
      spoiltBy = "the guard blocks it";
    }
    return spoiltBy == null;
  }

  /**
   * One that another property has killed only counts for this one's share, so it is tried on ever
   * fewer: the 1st, 4th, 16th and so on, and of heavy tries only the 1st.
   */
  private boolean isDue(int mutant, int infection, boolean isHeavy) {
    if (decided.get(mutant)) {
      return false;
    }
    boolean isDoubled = Integer.bitCount(infection) == 1;
    if (!sweep.killed.get(mutant)) {
      return !isScreening || (isHeavy ? infection == 1 : isDoubled);
    }
    boolean isSampled = isHeavy ? infection == 1 : isDoubled && (infection & 0x55555555) != 0;
    return isSampled && (isScreening || !screens || tries > SCREENING_TRIES);
  }

  private void replay(int mutant, Runs runs, @Nullable Comparison comparison, long limit) {
    Seen record = of(mutant);
    record.replays++;
    boolean compares =
        !isScreening
            && !sweep.killed.get(mutant)
            && record.difference == null
            && (record.replays <= ALWAYS_COMPARED || record.replays % ALWAYS_COMPARED == 0);
    Sight sight = compares && comparison != null ? comparison.newSight() : null;
    time(mutant, limit);
    Ending ending = runs.again(mutant, sight);
    if (ending.kind == Ending.Kind.PASSED && sight != null && comparison != null) {
      time(mutant, limit * SLOWDOWN);
      record.difference = comparison.differenceOf(mutant, sight);
    }
    time(Live.NONE, 0);
    if (Guard.takeBlocked() != null || ending.kind == Ending.Kind.BLOCKED) {
      decide(mutant, "blocked", null);
    } else if (ending.kind == Ending.Kind.DISCARDED) {
      record.discards += comparison == null ? 0 : 1;
    } else if (ending.kind != Ending.Kind.PASSED && holds(runs.again(Live.NONE, null))) {
      if (ending.kind == Ending.Kind.TOO_SLOW) {
        decide(mutant, "timed-out", null);
      } else if (ending.kind == Ending.Kind.TOO_LARGE) {
        decide(mutant, "out-of-memory", null);
      } else {
        decide(mutant, "killed", sweep.killed.get(mutant) ? null : ending);
      }
    }
  }

  private void decide(int mutant, String status, @Nullable Ending ending) {
    decided.set(mutant);
    if (!status.equals("blocked")) {
      sweep.killed.set(mutant);
    }
    JsonObject message =
        message("decided").add("mutant", mutant).add("status", status).add("tries", tries);
    send(
        ending == null || ending.kind != Ending.Kind.FAILED
            ? message
            : message.add("cause", ending.cause()));
  }

  private synchronized void time(int mutant, long nanos) {
    mutantOn = mutant;
    deadline = System.nanoTime() + nanos;
    Thread.interrupted();
  }

  /** Stops a mutant that is overdue, and ends the JVM if that does not help. */
  synchronized void keepTime() {
    long late = System.nanoTime() - deadline;
    if (mutantOn == Live.NONE || late < 0) {
      return;
    }
    if (late > SPARE_NANOS) {
      try {
        decide(mutantOn, "timed-out", null);
      } finally {
        Watchdog.halt();
      }
    }
    Live.stop();
    worker.interrupt();
  }

  /** The JVM is about to end. */
  synchronized void tellLostMutant() {
    if (mutantOn != Live.NONE) {
      decide(mutantOn, Guard.hasBlocked() ? "blocked" : "exited", null);
      mutantOn = Live.NONE;
    }
  }

  /** Tells how the round went, and returns whether this JVM can be trusted with more. */
  boolean end() {
    mostSteps = Math.max(mostSteps, endPause());
    if (spoiltBy != null) {
      send(message("spoilt").add("cause", spoiltBy));
      return false;
    }
    if (isScreening) {
      return true;
    }
    JsonArray others = Json.array();
    seen.forEach(
        (mutant, record) -> {
          // Every framework fails a property all of whose inputs are discarded.
          if (passes > 0 && record.discards == passes && !decided.get(mutant)) {
            decide(mutant, "killed", null);
          }
          if (!decided.get(mutant) && (record.isReached || record.infectsOutside)) {
            others.add(
                Json.object()
                    .add("mutant", mutant)
                    .add("isReached", record.isReached)
                    .add("infections", record.infections)
                    .add("replays", record.replays)
                    .add("infectsOutside", record.infectsOutside)
                    .add("difference", record.difference == null ? Json.NULL : record.difference));
          }
        });
    send(
        message("swept")
            .add("tries", tries)
            .add("repeats", repeats)
            .add("keepsState", keepsState)
            .add("mostSteps", mostSteps)
            .add("others", others));
    seen.clear();
    return true;
  }

  private static JsonObject message(String kind) {
    return Json.object().add("event", kind);
  }

  private void send(JsonObject message) {
    sweep.session.events.send(
        Events.of("search").add("property", planned.index).add("message", message));
  }
}
