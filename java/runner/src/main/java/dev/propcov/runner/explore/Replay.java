package dev.propcov.runner.explore;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonArray;
import com.eclipsesource.json.JsonObject;
import dev.propcov.runner.explore.Tries.Try;
import dev.propcov.runner.explore.choice.Bound;
import dev.propcov.runner.explore.choice.Input;
import dev.propcov.runner.explore.choice.Neighbours;
import dev.propcov.runner.explore.choice.Node;
import dev.propcov.runner.explore.framework.Ending;
import dev.propcov.runner.explore.framework.Subject;
import dev.propcov.runner.explore.value.FunctionLog;
import dev.propcov.runner.explore.value.Recipes;
import dev.propcov.runner.explore.value.Shape;
import dev.propcov.runner.explore.watch.Watch;
import java.util.BitSet;
import java.util.List;

/** Runs finds again in a JVM that did not search, and tells the core all that it judges them by. */
final class Replay {
  /** A failure that comes this often in a row is steady. */
  private static final int STEADY = 5;

  /** How often one that is not is tried. */
  private static final int FLAKY = 40;

  private final SearchPlan plan;
  private final Shape parameters;
  private final Subject subject;
  private final Tries tries;
  private final Journal journal;

  Replay(SearchPlan plan, Shape parameters, Subject subject, Tries tries, Journal journal) {
    this.plan = plan;
    this.parameters = parameters;
    this.subject = subject;
    this.tries = tries;
    this.journal = journal;
  }

  /** {@code nanosEach} is for repeating an input whose failure may be flaky. */
  void run(List<JsonObject> replays, long nanosEach) {
    for (int index = 0; index < replays.size(); index++) {
      journal.send(Journal.of("replaying"));
      JsonObject given = replays.get(index);
      Node template = Node.parse(given.get("choices").asString());
      JsonObject event = Journal.of("replayed").add("index", index);
      // Arguments of their own, which no body has changed.
      tries.run(
          template,
          null,
          arguments -> {
            event.add("recipe", Recipes.write(parameters, arguments));
            return Ending.PASSED;
          });
      String purpose = given.get("purpose").asString();
      if (event.get("recipe") != null && !purpose.equals("describe")) {
        repeat(template, purpose, nanosEach, event);
      }
      journal.send(event);
    }
  }

  private void repeat(Node template, String purpose, long nanosEach, JsonObject event) {
    int runs = 0;
    int passes = 0;
    int failures = 0;
    Try shown = null;
    BitSet marks = new BitSet();
    Budget repeating = new Budget(0);
    while (wantsAnother(purpose, runs, failures, repeating)) {
      Try attempt =
          tries.run(template, null, arguments -> subject.run(FunctionLog.wrapAll(arguments)));
      if (attempt.ending.kind == Ending.Kind.BLOCKED) {
        // Then no run of it counts, not even one that passed.
        return;
      }
      runs++;
      // The first run loads the classes.
      repeating = runs == 1 ? new Budget(nanosEach) : repeating;
      boolean fails = attempt.ending.kind == Ending.Kind.FAILED;
      passes += attempt.ending.kind == Ending.Kind.PASSED ? 1 : 0;
      if (!attempt.ending.counts() || (failures > 0 && !fails)) {
        continue;
      }
      BitSet ran = new BitSet();
      Watch.forEachHit(ran::set);
      // What only one of the runs did, as the first in a JVM does, is not the input's doing.
      if (shown != null && (failures > 0 || !fails)) {
        ran.and(marks);
      }
      marks = ran;
      shown = attempt;
      failures += fails ? 1 : 0;
    }
    event.add("runs", runs).add("passes", passes).add("failures", failures);
    if (shown == null) {
      return;
    }
    event
        .add("marks", Json.array(marks.stream().toArray()))
        .add("isMalformed", shown.input.hasLoneSurrogate());
    if (shown.arguments != null) {
      Recipes.addWhatRan(event.get("recipe").asObject(), shown.arguments);
    }
    if (failures > 0) {
      event.add("failure", shown.ending.toJson(plan::isProjectClass));
    }
    JsonArray lifted = Json.array();
    for (Bound bound : shown.input.lifted) {
      boolean isProbed = failures > 0 && !purpose.equals("debug");
      lifted.add(
          shown
              .input
              .describe(bound)
              .add("failsAtOnce", isProbed && failsAtOnce(shown.input, bound)));
    }
    event.add("lifted", lifted);
  }

  private static boolean wantsAnother(String purpose, int runs, int failures, Budget repeating) {
    if (purpose.equals("debug") || (failures == 0 && !purpose.equals("failure"))) {
      return runs < (purpose.equals("debug") ? 1 : 2);
    }
    return runs < 2 || (runs < (failures == runs ? STEADY : FLAKY) && !repeating.hasUsed(1));
  }

  /** Whether the property stops holding right at the bound, and not somewhere far past it. */
  private boolean failsAtOnce(Input input, Bound bound) {
    List<Node> neighbours = Neighbours.justPast(input, bound);
    long passing =
        neighbours.stream()
            .filter(it -> tries.run(it, null).ending.kind == Ending.Kind.PASSED)
            .count();
    return 2 * passing < neighbours.size();
  }
}
