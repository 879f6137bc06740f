package dev.propcov.runner.kotest;

import dev.propcov.runner.plan.Plan;
import dev.propcov.runner.plan.Planned;
import dev.propcov.runner.platform.Platform;
import dev.propcov.runner.session.Outcome;
import dev.propcov.runner.session.Session;
import dev.propcov.runner.weave.CallPatch;
import dev.propcov.runner.weave.MemberPatch;
import dev.propcov.runner.weave.Patch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs single tests of Kotest's specs. The JUnit Platform starts a spec as a whole, so hooks in
 * Kotest pass over its other tests, and tell where a planned one starts and ends.
 *
 * <p>Coverage is credited by time, so specs and tests take turns, whatever concurrency they ask
 * for.
 */
public final class Kotest extends Platform {
  private static final String EXECUTOR = "io/kotest/engine/test/TestCaseExecutor";
  private static final String LISTENER = "io/kotest/runner/junit/platform/JUnitTestEngineListener";
  private static final String SEMAPHORES = "kotlinx/coroutines/sync/SemaphoreKt";

  private static final List<Planned> PLANNED = new ArrayList<>();
  private static final Set<Planned> SETTLED = new HashSet<>();
  private static @Nullable Session current;
  private static @Nullable TestCase running;
  private static @Nullable Outcome failure;

  public Kotest() {
    super("kotest");
  }

  @Override
  public List<Patch> patches() {
    return Arrays.asList(
        MemberPatch.atEntry(EXECUTOR, "execute", Kotest.class, "passOver"),
        MemberPatch.atEntry(LISTENER, "testStarted", Kotest.class, "started"),
        MemberPatch.atEntry(LISTENER, "testFinished", Kotest.class, "finished"),
        MemberPatch.atEntry(LISTENER, "testIgnored", Kotest.class, "ignored"),
        inTurns("io/kotest/engine/TestSuiteScheduler*"),
        inTurns("io/kotest/engine/spec/execution/*"),
        // Those of Kotest 5.
        inTurns("io/kotest/engine/ConcurrentTestSuiteScheduler*"),
        inTurns("io/kotest/engine/test/scheduler/ConcurrentTestScheduler*"));
  }

  /** Each of Kotest's schedulers limits what runs at once by a semaphore. */
  private static Patch inTurns(String schedulers) {
    return CallPatch.ofObject(
        schedulers, SEMAPHORES, "Semaphore$default", Kotest.class, "onePermit");
  }

  public static Object onePermit(Object semaphore) throws ReflectiveOperationException {
    return Class.forName(SEMAPHORES.replace('/', '.'), true, semaphore.getClass().getClassLoader())
        .getMethod("Semaphore", int.class, int.class)
        .invoke(null, 1, 0);
  }

  @Override
  public void run(Plan plan, List<Planned> properties, Session session) {
    expect(properties, session);
    super.run(plan, properties, session);
  }

  private static synchronized void expect(List<Planned> properties, Session session) {
    PLANNED.clear();
    SETTLED.clear();
    properties.stream().filter(Planned::isPartOfSpec).forEach(PLANNED::add);
    current = session;
    running = null;
  }

  /** Each hook gets null for the test when its method is resumed. */
  public static synchronized @Nullable Object passOver(@Nullable Object given, Object scope) {
    if (given == null) {
      return null;
    }
    TestCase test = new TestCase(given);
    boolean isWanted =
        PLANNED.stream().noneMatch(test::isInSpecOf)
            || (running != null && test.isWithin(running))
            || PLANNED.stream().anyMatch(test::leadsTo);
    return isWanted ? null : test.ignoredResult();
  }

  public static synchronized @Nullable Object started(@Nullable Object given, Object unused) {
    if (given != null && running == null && current != null) {
      TestCase test = new TestCase(given);
      // A lambda that a loop hands over runs as several tests, which add up.
      for (Planned property : PLANNED) {
        if (test.is(property)) {
          running = test;
          failure = null;
          SETTLED.add(property);
          current.start(property, true);
          break;
        }
      }
    }
    return null;
  }

  public static synchronized @Nullable Object finished(@Nullable Object given, Object result) {
    if (given != null) {
      Throwable thrown = TestCase.errorOf(result);
      end(new TestCase(given), thrown == null ? Outcome.PASSED : Outcome.failed(thrown));
    }
    return null;
  }

  public static synchronized @Nullable Object ignored(
      @Nullable Object given, @Nullable Object reason) {
    if (given != null) {
      end(new TestCase(given), Outcome.skipped(reason == null ? null : reason.toString()));
    }
    return null;
  }

  private static void end(TestCase test, Outcome outcome) {
    Session session = current;
    if (session == null) {
      return;
    }
    if (running != null && test.isWithin(running)) {
      failure = failure == null && outcome.isFailure() ? outcome : failure;
      if (running.isWithin(test)) {
        running = null;
        session.finish(failure == null ? outcome : failure);
      }
    } else if (!outcome.equals(Outcome.PASSED)) {
      for (Planned property : PLANNED) {
        if (test.leadsTo(property) && SETTLED.add(property)) {
          session.finishUnstarted(property, outcome);
        }
      }
    }
  }
}
