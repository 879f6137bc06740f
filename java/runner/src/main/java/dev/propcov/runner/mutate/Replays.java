package dev.propcov.runner.mutate;

import com.eclipsesource.json.JsonArray;
import com.eclipsesource.json.JsonObject;
import dev.propcov.runner.plan.Plan;
import dev.propcov.runner.plan.Planned;
import dev.propcov.runner.record.Recorder;
import dev.propcov.runner.session.Events;
import dev.propcov.runner.session.Framework;
import dev.propcov.runner.session.Session;
import dev.propcov.runner.session.Watchdog;
import dev.propcov.runner.weave.Body;
import dev.propcov.runner.weave.Patch;
import dev.propcov.runner.weave.Weaver;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a script of replays with and without mutants, and tells how each ended. It stops when
 * an unmutated one fails. Its other half is {@code replay.rs}, whose {@code Step} has the rules.
 */
public final class Replays {
  private static final long ALL = Long.MAX_VALUE;

  private final Plan plan;
  private final JsonObject script;
  private final Session session;
  private final Events events;
  private final Map<Integer, Mutant> mutants = new HashMap<>();
  private final Map<Integer, Planned> properties = new HashMap<>();
  private final Map<Planned, Framework> frameworks = new HashMap<>();

  /** The property of the latest replay. */
  private @Nullable Planned latest;

  /** How far that replay went, if it was unmutated and passed. */
  private long controlled;

  private volatile @Nullable Replay running;

  public Replays(Plan plan, JsonObject script, Session session, Events events) {
    this.plan = plan;
    this.script = script;
    this.session = session;
    this.events = events;
    for (JsonObject.Member member : script.get("mutants").asObject()) {
      int id = Integer.parseInt(member.getName());
      mutants.put(id, new Mutant(id, member.getValue().asObject()));
    }
    plan.properties.forEach(property -> properties.put(property.index, property));
  }

  /** {@code activate} installs the transformer that weaves the mutants in. */
  public void run(
      Map<Framework, List<Planned>> adapters,
      List<Body> bodies,
      List<Patch> ofAdapters,
      Consumer<ClassFileTransformer> activate)
      throws IOException {
    List<Patch> patches = new ArrayList<>(ofAdapters);
    patches.addAll(NoShrinking.patches());
    // The guards take the place of JaCoCo's probes.
    Guards guards = new Guards(mutants.values(), Recorder::isVisibleTo, session::warn);
    activate.accept(new Weaver(guards, plan.instrumented, bodies, patches, session::warn));
    adapters.forEach((framework, own) -> own.forEach(it -> frameworks.put(it, framework)));
    Watchdog.daemon("propcov-replay-watch", this::watchTime);
    JsonArray steps = script.get("steps").asArray();
    for (int number = 0; number < steps.size(); number++) {
      if (!step(number, steps.get(number).asObject())) {
        return;
      }
    }
  }

  /** Carries out one step, and returns whether this JVM can be trusted with the next. */
  private boolean step(int number, JsonObject step) {
    Planned property = Objects.requireNonNull(properties.get(step.get("property").asInt()));
    if (step.get("mutant").isNull()) {
      return control(number, property, ALL);
    }
    Mutant mutant = Objects.requireNonNull(mutants.get(step.get("mutant").asInt()));
    boolean isFirst = step.get("needsNewJvm").asBoolean();
    if (!isFirst && !property.equals(latest) && !control(number, property, 0)) {
      return false;
    }
    for (boolean isLast = isFirst; ; isLast = true) {
      long before = controlled;
      Replay replay = replay(number, property, mutant, ALL);
      long failedAt = replay.hasFailed() ? replay.tries() : 0;
      if (mutant.isInitializer() || !control(number, property, failedAt)) {
        return false;
      }
      if (isLast || failedAt <= before) {
        return true;
      }
    }
  }

  private boolean control(int number, Planned property, long tries) {
    Replay replay =
        replay(number, property, null, Math.max(tries, script.get("controlTries").asLong()));
    controlled = replay.tries();
    return !replay.hasFailed() && !replay.isBlocked();
  }

  private Replay replay(int number, Planned property, @Nullable Mutant mutant, long tries) {
    long limit = script.get("limits").asObject().get(Integer.toString(property.index)).asLong();
    limit += property.equals(latest) ? 0 : script.get("warmUpMillis").asLong();
    latest = property;
    events.send(notice("began").add("step", number).add("mutated", mutant != null));
    Replay replay = new Replay(mutant, tries, limit, limit * script.get("wholeRunFactor").asLong());
    Recorder.listen(replay);
    session.listen(replay::note);
    running = replay;
    Objects.requireNonNull(frameworks.get(property))
        .run(plan, Collections.singletonList(property), session);
    // An interrupt that a mutant left would fail the next replay.
    Thread.interrupted();
    end(replay, replay.isBlocked() ? "blocked" : replay.hasFailed() ? "failed" : "passed");
    return replay;
  }

  private synchronized void end(Replay replay, String how) {
    running = null;
    session.tellEffects();
    events.send(
        notice("ended")
            .add("end", how)
            .add("tries", replay.tries())
            .add("mutantRan", replay.close()));
  }

  private static JsonObject notice(String phase) {
    return Events.of("replay").add("phase", phase);
  }

  private void watchTime() {
    while (true) {
      Watchdog.sleep(Watchdog.POLL_MILLIS);
      // Held to the end, so that no further replay begins.
      synchronized (this) {
        Replay replay = running;
        if (replay != null && replay.isOverdue()) {
          try {
            end(replay, "timed-out");
          } finally {
            Watchdog.halt();
          }
        }
      }
    }
  }
}
