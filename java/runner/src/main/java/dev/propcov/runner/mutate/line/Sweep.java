package dev.propcov.runner.mutate.line;

import com.eclipsesource.json.JsonObject;
import com.eclipsesource.json.JsonValue;
import dev.propcov.runner.explore.Explorer;
import dev.propcov.runner.explore.framework.Check;
import dev.propcov.runner.explore.framework.Members;
import dev.propcov.runner.explore.framework.Subject;
import dev.propcov.runner.plan.Plan;
import dev.propcov.runner.plan.Planned;
import dev.propcov.runner.session.Adapters;
import dev.propcov.runner.session.Job;
import dev.propcov.runner.session.Session;
import dev.propcov.runner.session.Watchdog;
import dev.propcov.runner.weave.Pass;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The job of judging line mutants on the properties' own tries. A first round over a few tries of
 * each property kills most, so that the second replays only the survivors on all that infect them.
 * Its other half is {@code sweep.rs}.
 */
public final class Sweep implements Job, Explorer.Driver {
  final LineMutants mutants;
  final Visible visible;
  final Session session;

  /** By any property. */
  final BitSet killed = new BitSet();

  private final Adapters adapters;
  private final List<SweptProperty> properties = new ArrayList<>();
  private volatile @Nullable SweptProperty running;
  private boolean isInProperty;

  public Sweep(
      Plan plan, JsonObject json, Session session, Adapters adapters, Instrumentation agent) {
    this.session = session;
    this.adapters = adapters;
    mutants = new LineMutants(json.get("mutants").asObject(), agent);
    visible = new Visible(json.get("visible").asObject(), mutants.fields);
    json.get("killed").asArray().forEach(mutant -> killed.set(mutant.asInt()));
    for (Planned property : plan.properties) {
      JsonValue task = json.get("tasks").asObject().get(Integer.toString(property.index));
      properties.add(new SweptProperty(this, property, task.asObject()));
    }
  }

  @Override
  public List<Pass> passes() {
    List<Pass> passes = mutants.passes(null);
    passes.add(new OutputPass(mutants.main.keySet(), adapters.bodies));
    passes.addAll(adapters.forSearch(session::warn));
    return passes;
  }

  @Override
  public void run() {
    Explorer.handTo(this);
    Watchdog.watch(() -> ifRunning(SweptProperty::keepTime));
    session.beforeCutShort(() -> ifRunning(SweptProperty::tellLostMutant));
    for (boolean isScreening : new boolean[] {true, false}) {
      for (SweptProperty property : properties) {
        if (property.begin(isScreening)) {
          running = property;
          adapters.run(Collections.singletonList(property.planned));
          running = null;
          if (!property.end()) {
            return;
          }
        }
      }
    }
  }

  private void ifRunning(Consumer<SweptProperty> action) {
    SweptProperty property = running;
    if (property != null) {
      action.accept(property);
    }
  }

  @Override
  public @Nullable Object aroundProperty(Subject subject, Object[] call) throws Throwable {
    SweptProperty property = running;
    // Our property may run another itself.
    if (property == null || isInProperty) {
      return Members.original(call);
    }
    isInProperty = true;
    property.open(subject);
    try {
      return Members.original(call);
    } finally {
      property.close();
      isInProperty = false;
    }
  }

  @Override
  public boolean aroundCheck(Check check) throws Throwable {
    SweptProperty property = running;
    if (property == null || isInProperty) {
      return false;
    }
    isInProperty = true;
    property.open(check);
    try {
      check.makeOwnTries();
      return true;
    } finally {
      property.close();
      isInProperty = false;
    }
  }

  @Override
  public @Nullable Object aroundTry(Object[] call) throws Throwable {
    SweptProperty property = running;
    return property == null || !property.awaitsTry() ? Members.original(call) : property.take(call);
  }
}
