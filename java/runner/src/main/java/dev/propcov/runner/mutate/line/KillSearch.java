package dev.propcov.runner.mutate.line;

import com.eclipsesource.json.JsonObject;
import com.eclipsesource.json.JsonValue;
import dev.propcov.runner.explore.Explorer;
import dev.propcov.runner.explore.framework.Ending;
import dev.propcov.runner.explore.framework.Rerouted;
import dev.propcov.runner.explore.framework.Subject;
import dev.propcov.runner.explore.watch.Watch;
import dev.propcov.runner.guard.Guard;
import dev.propcov.runner.plan.Plan;
import dev.propcov.runner.session.Job;
import dev.propcov.runner.weave.Pass;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The job of searching for inputs that kill surviving mutants. It is an ordinary search, in which a
 * passing try runs again with each mutant that it infects. An infection and a kill each count as a
 * probe, so the search aims at them, shrinks them and replays them as it does any line. Its other
 * half is {@code kill_search.rs}.
 */
public final class KillSearch implements Job {
  /** A mutant that so many replays have not killed may be equivalent, and gets ever fewer. */
  private static final int EAGER_REPLAYS = 200;

  private static final class Target {
    final int mutant;

    /** The probe of its infection. That of its kill is the next. */
    final int probe;

    long infections;
    long replays;
    boolean isKilled;

    Target(int mutant, int probe) {
      this.mutant = mutant;
      this.probe = probe;
    }

    boolean isDue() {
      return isKilled || ++infections % (1 + replays / EAGER_REPLAYS) == 0;
    }
  }

  private final Explorer explorer;
  private final LineMutants mutants;

  public KillSearch(Explorer explorer, JsonObject json, Instrumentation agent) {
    this.explorer = explorer;
    mutants = new LineMutants(json, agent);
    explorer.adaptSubjects(this::withMutants);
  }

  @Override
  public List<Pass> passes() {
    List<Pass> own = explorer.passes();
    List<Pass> passes = mutants.passes(own.get(0));
    passes.addAll(own.subList(1, own.size()));
    return passes;
  }

  @Override
  public void run() {
    explorer.run();
  }

  private Subject withMutants(JsonObject search, Subject subject) {
    JsonObject task = search.get("killSearch").asObject();
    List<Field> statics = mutants.snapshots.staticsOf(Plan.strings(task.get("state")));
    Map<Integer, Target> targets = new HashMap<>();
    for (JsonValue pair : task.get("targets").asArray()) {
      int mutant = pair.asArray().get(0).asInt();
      targets.put(mutant, new Target(mutant, pair.asArray().get(1).asInt()));
    }
    return new Rerouted(
        subject,
        arguments -> run(new Runs(subject, mutants.snapshots, statics, arguments), targets));
  }

  private static Ending run(Runs runs, Map<Integer, Target> targets) {
    Ending own = runs.first();
    List<Target> infected = new ArrayList<>();
    Live.takeMarks(
        (mutant, isInfected) -> {
          if (isInfected && targets.containsKey(mutant)) {
            infected.add(targets.get(mutant));
          }
        });
    // The framework's own tries have been judged.
    if (own.kind != Ending.Kind.PASSED || Watch.observing) {
      return own;
    }
    for (Target target : infected) {
      hit(target.probe);
      if (target.isDue() && kills(runs, target)) {
        target.isKilled = true;
        hit(target.probe + 1);
      }
    }
    runs.close();
    return own;
  }

  private static boolean kills(Runs runs, Target target) {
    target.replays++;
    // The search is to see nothing of these runs, as of an initializer.
    Watch.enterInit();
    try {
      Ending.Kind kind = runs.again(target.mutant, null).kind;
      return Guard.takeBlocked() == null
          && (kind == Ending.Kind.FAILED || kind == Ending.Kind.TOO_SLOW)
          && !Watch.stopping
          && runs.again(Live.NONE, null).kind == Ending.Kind.PASSED;
    } finally {
      Watch.exitInit();
    }
  }

  private static void hit(int probe) {
    Watch.enterBody();
    try {
      Watch.probe(probe);
    } finally {
      Watch.exitBody();
    }
  }
}
