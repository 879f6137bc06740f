package dev.propcov.runner.explore;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonArray;
import com.eclipsesource.json.JsonObject;
import dev.propcov.runner.explore.Tries.Try;
import dev.propcov.runner.explore.choice.Bound;
import dev.propcov.runner.explore.choice.Crossing;
import dev.propcov.runner.explore.choice.Input;
import dev.propcov.runner.explore.choice.Neighbours;
import dev.propcov.runner.explore.choice.Node;
import dev.propcov.runner.explore.framework.Ending;
import dev.propcov.runner.explore.framework.Ending.Kind;
import dev.propcov.runner.explore.watch.Overflows;
import dev.propcov.runner.explore.watch.Spin;
import dev.propcov.runner.explore.watch.Watch;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs the inputs around a failing one, from which the core decides whose fault the failure is. It
 * decides nothing itself. When time is short it runs fewer, and the core then sees less evidence.
 */
final class Evidence {
  /** Of inputs within all bounds, which show what passing tries do. */
  private static final int CONTROLS = 8;

  /** Of other inputs that are put just past a bound, and of other values for a parameter. */
  private static final int OTHERS = 30;

  private static final int REDRAWS = 10;

  /** Past a bound, an assumption may discard so many values before one is judged. */
  private static final int MAX_DISCARDED = 4;

  private static final long LEAST_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

  private final SearchPlan plan;
  private final Tries tries;
  private final Input input;
  private final String signature;
  private final Budget budget;
  private final Random random = new Random(0);
  private final BitSet passingProbes = new BitSet();
  private final BitSet nearestProbes = new BitSet();

  /** The places in the tests that lose a value in passing tries too, as a hash does. */
  private final Set<String> harmless = new HashSet<>();

  Evidence(SearchPlan plan, Tries tries, Try failed, long nanos) {
    this.plan = plan;
    this.tries = tries;
    input = failed.input;
    signature = failed.ending.signature(plan::isProjectClass);
    budget = new Budget(Math.max(nanos, LEAST_NANOS));
  }

  /** Whether an input next to it ends at once, as none does next to one that is only slow. */
  boolean hasBriefNeighbour() {
    return Neighbours.oneStepAway(input).stream()
        .anyMatch(it -> tries.run(it, null).ending.counts() && Spin.wasBrief());
  }

  /** Adds its part of a replay's event. {@code parameters} is how many the property has. */
  void addTo(JsonObject event, int parameters) {
    Overflows.start();
    tries.run(input.root, null);
    List<String> overflows = Overflows.stop();
    event.add("lastCompared", Json.array(Watch.lastCompared()));
    JsonArray lifted = Json.array();
    input.lifted.forEach(bound -> lifted.add(around(bound)));
    for (int i = 0; i < CONTROLS && (i == 0 || !budget.hasUsed(0.8)); i++) {
      control(Node.random());
    }
    JsonArray places = Json.array();
    overflows.removeAll(harmless);
    for (String place : overflows) {
      int colon = place.lastIndexOf(':');
      places.add(
          Json.object()
              .add("class", place.substring(0, colon))
              .add("line", Integer.parseInt(place.substring(colon + 1))));
    }
    JsonArray irrelevant = Json.array();
    for (int parameter = 0; parameters > 1 && parameter < parameters; parameter++) {
      if (isIrrelevant(parameter)) {
        irrelevant.add(parameter);
      }
    }
    event
        .add("lifted", lifted)
        .add("overflows", places)
        .add("irrelevant", irrelevant)
        .add("passingProbes", Json.array(passingProbes.stream().toArray()))
        .add("nearestProbes", Json.array(nearestProbes.stream().toArray()));
  }

  private Kind run(@Nullable Node template) {
    Kind kind = template == null ? Kind.UNMADE : tries.run(template, null).ending.kind;
    if (kind == Kind.PASSED) {
      Watch.forEachHit(passingProbes::set);
    }
    return kind;
  }

  /** Tells whether it passes. */
  private boolean control(@Nullable Node template) {
    Overflows.start();
    boolean passes = run(template) == Kind.PASSED;
    List<String> places = Overflows.stop();
    if (passes) {
      harmless.addAll(places);
    }
    return passes;
  }

  /** Its other half is {@code Lifted} in the core. */
  private JsonObject around(Bound bound) {
    JsonObject json = input.describe(bound);
    Crossing crossing = new Crossing(input, bound);
    if (crossing.isOrdered()) {
      addThreshold(crossing, json);
    } else {
      List<Node> ordinary = crossing.withOrdinaryCharacters();
      long passing = ordinary.stream().filter(it -> run(it) == Kind.PASSED).count();
      json.add("failsAtOnce", 2 * passing < ordinary.size());
    }
    int met = crossing.meets((near, far) -> run(near) == Kind.FAILED && run(far) == Kind.PASSED);
    return met < 0 ? json : json.add("meets", met);
  }

  private void addThreshold(Crossing crossing, JsonObject json) {
    BigInteger first = BigInteger.ONE;
    Kind justPast = run(crossing.at(first));
    while (justPast == Kind.DISCARDED && first.intValue() < MAX_DISCARDED) {
      first = first.add(BigInteger.ONE);
      justPast = run(crossing.at(first));
    }
    boolean failsAtOnce = justPast != Kind.PASSED;
    json.add("failsAtOnce", failsAtOnce);
    BigInteger holds = failsAtOnce ? BigInteger.ZERO : first;
    BigInteger fails = failsAtOnce ? first : crossing.distance;
    // A shrunk input mostly lies right behind the last that passes.
    for (BigInteger next = fails.subtract(BigInteger.ONE);
        next.compareTo(holds) > 0 && !budget.hasUsed(1);
        next = holds.add(fails).shiftRight(1)) {
      if (run(crossing.at(next)) == Kind.PASSED) {
        holds = next;
      } else {
        fails = next;
      }
    }
    if (control(crossing.at(holds))) {
      Watch.forEachHit(nearestProbes::set);
      json.add("lastHolding", crossing.text(holds)).add("firstFailing", crossing.text(fails));
    }
    json.add("holdsFarther", holdsFarther(crossing));
    if (failsAtOnce) {
      addOthers(crossing, first, json);
    }
  }

  private boolean holdsFarther(Crossing crossing) {
    BigInteger far = crossing.isSize() ? BigInteger.TEN : crossing.distance.add(BigInteger.TEN);
    for (BigInteger step : new BigInteger[] {BigInteger.ONE, BigInteger.valueOf(2), far}) {
      if (run(crossing.at(crossing.distance.add(step))) == Kind.PASSED) {
        return true;
      }
    }
    return false;
  }

  /** Counts how other inputs end at the same distance, until it is clear that many fail. */
  private void addOthers(Crossing crossing, BigInteger distance, JsonObject json) {
    int judged = 0;
    int failing = 0;
    for (int i = 0;
        i < 2 * OTHERS && judged < OTHERS && failing < OTHERS / 4 && !budget.hasUsed(1);
        i++) {
      Input other = tries.run(Node.random(), null, arguments -> Ending.PASSED).input;
      Kind kind = run(crossing.in(other, distance, random));
      judged += kind == Kind.PASSED || kind == Kind.FAILED ? 1 : 0;
      failing += kind == Kind.FAILED ? 1 : 0;
    }
    json.add("others", judged).add("othersFailing", failing);
  }

  /** Whether the input fails in the same way with each of several other values of a parameter. */
  private boolean isIrrelevant(int parameter) {
    Set<String> values = new HashSet<>();
    values.add(Neighbours.drawsOf(input, parameter));
    for (int i = 0; i < REDRAWS; i++) {
      if (budget.hasUsed(1.5)) {
        return false;
      }
      Try other = tries.run(Neighbours.redrawn(input, parameter), null);
      if (other.ending.kind != Kind.FAILED
          || other.input.lifted.size() != input.lifted.size()
          || !other.ending.signature(plan::isProjectClass).equals(signature)) {
        return false;
      }
      values.add(Neighbours.drawsOf(other.input, parameter));
    }
    return values.size() > 1;
  }
}
