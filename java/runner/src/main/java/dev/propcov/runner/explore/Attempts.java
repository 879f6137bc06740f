package dev.propcov.runner.explore;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonArray;
import com.eclipsesource.json.JsonObject;
import dev.propcov.runner.explore.Tries.Try;
import dev.propcov.runner.explore.choice.Change;
import dev.propcov.runner.explore.choice.Compared;
import dev.propcov.runner.explore.choice.Input;
import dev.propcov.runner.explore.choice.Node;
import dev.propcov.runner.explore.framework.Ending;
import dev.propcov.runner.explore.watch.Assumptions;
import dev.propcov.runner.explore.watch.Watch;
import java.io.IOException;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The one way in which a search makes a try. Each is counted, offered to the finds, the conditions
 * and the corpus, and credited to the move and the changes that led to it.
 */
final class Attempts {
  private static final long HEARTBEAT = TimeUnit.MILLISECONDS.toNanos(500);

  long count;

  /** How many of them the property passed or failed. */
  long judged;

  /** Of all of them. See {@link Cost}. */
  long cost;

  private final Task task;
  private final Tries tries;
  private final Finds finds;
  private final Corpus corpus;
  private final Budget budget;
  private final Journal journal;
  private final Map<String, Tally> moves = new LinkedHashMap<>();
  private final Map<Change, Tally> changes = new EnumMap<>(Change.class);
  private final Set<Ending.Kind> troubles = EnumSet.noneOf(Ending.Kind.class);
  private Tally move = new Tally();

  /** Times in the budget, at the end of the last try and of the last that did something new. */
  private long now;

  private long lastNews;
  private long heartbeat;
  private long saved;

  Attempts(Task task, Tries tries, Finds finds, Corpus corpus, Budget budget, Journal journal) {
    this.task = task;
    this.tries = tries;
    this.finds = finds;
    this.corpus = corpus;
    this.budget = budget;
    this.journal = journal;
  }

  /** Names the move that the next tries belong to. */
  void creditTo(String name) {
    move = moves.computeIfAbsent(name, first -> new Tally());
  }

  long meanCost() {
    return Math.max(1, cost / Math.max(1, count));
  }

  /** Whether the search has had all its tries, or all its time. */
  boolean areOver() {
    return count >= task.maxTries || now >= budget.nanos;
  }

  /** Never in a search with a number of tries, in which time has no say. */
  boolean areLate(double share) {
    return !task.isCounted() && budget.hasUsed(share);
  }

  Try make(Node template) {
    return make(template, null, Collections.emptyList());
  }

  /** The body's comparisons go to {@code log}. */
  Try make(Node template, Compared log) {
    return make(template, log, Collections.emptyList());
  }

  Try make(Node template, List<Change> made) {
    return make(template, null, made);
  }

  private Try make(Node template, @Nullable Compared log, List<Change> made) {
    Try attempt = tries.run(template, log);
    Ending.Kind kind = attempt.ending.kind;
    judged += attempt.ending.counts() ? 1 : 0;
    int version = finds.version;
    finds.offer(attempt);
    if (kind == Ending.Kind.PASSED && !attempt.input.isWidened()) {
      Watch.teachConditions(attempt.input);
    }
    // An input that could not even be made in time says nothing of the code.
    boolean isSlow = kind == Ending.Kind.TOO_SLOW && attempt.arguments != null;
    if ((isSlow || kind == Ending.Kind.TOO_LARGE) && troubles.add(kind)) {
      journal.send(
          Journal.of("abandoned")
              .add("reason", kind == Ending.Kind.TOO_SLOW ? "time" : "memory")
              .add("elements", attempt.input.elements)
              .add("choices", attempt.input.root.toString()));
    }
    record(attempt, corpus.offer(attempt.input, attempt.ending), finds.version > version, made);
    return attempt;
  }

  /** A try that breaks an assumption shows which targets lie behind it, and finds nothing else. */
  void makeWithoutAssumptions(Node template) {
    int known = finds.version + finds.discardedTargets().length;
    Assumptions.waive();
    Try attempt = tries.run(template, null);
    finds.offer(Assumptions.restore() ? new Try(attempt.input, Ending.DISCARDED, null) : attempt);
    boolean isFind = finds.version + finds.discardedTargets().length > known;
    record(attempt, false, isFind, Collections.emptyList());
  }

  private void record(Try attempt, boolean isNew, boolean isFind, List<Change> made) {
    long before = now;
    now = budget.elapsed();
    long own = task.isCounted() ? Cost.of(attempt) : Cost.of(attempt, now - before);
    count++;
    cost += own;
    move.add(own, isNew, isFind);
    for (int i = 0; i < made.size(); i++) {
      changes.computeIfAbsent(made.get(i), first -> new Tally()).add(own, isNew, isFind);
    }
    lastNews = isNew || isFind ? now : lastNews;
    if (now - heartbeat > HEARTBEAT) {
      report(false);
    }
  }

  /** Tells the core of the effort so far, and now and then stores the corpus. */
  void report(boolean mustStore) {
    heartbeat = budget.elapsed();
    JsonArray approaches = Json.array();
    task.conditions.stream()
        .filter(condition -> condition.nearest != null)
        .forEach(condition -> approaches.add(condition.toJson()));
    journal.send(
        Journal.of("progress")
            .add("tries", count)
            .add("millis", TimeUnit.NANOSECONDS.toMillis(heartbeat))
            .add("quietMillis", TimeUnit.NANOSECONDS.toMillis(heartbeat - lastNews))
            .add("approaches", approaches)
            .add("discarded", Json.array(finds.discardedTargets()))
            .add("moves", tallies()));
    if (mustStore || (lastNews > saved && heartbeat - saved > 10 * HEARTBEAT)) {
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

  private JsonObject tallies() {
    JsonObject json = Json.object();
    moves.forEach((name, tally) -> json.add(name, tally.toJson()));
    changes.forEach(
        (change, tally) -> {
          String name = change.name().toLowerCase(Locale.ROOT).replace('_', '-');
          json.add("change ".concat(name), tally.toJson());
        });
    return json;
  }
}
