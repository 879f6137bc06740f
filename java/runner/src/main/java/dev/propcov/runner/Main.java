package dev.propcov.runner;

import com.eclipsesource.json.JsonValue;
import dev.propcov.runner.explore.Explorer;
import dev.propcov.runner.guard.Guard;
import dev.propcov.runner.jqwik.Jqwik;
import dev.propcov.runner.kotest.Kotest;
import dev.propcov.runner.kotest.KotestProperties;
import dev.propcov.runner.matrix.Suite;
import dev.propcov.runner.mutate.Replays;
import dev.propcov.runner.mutate.line.KillSearch;
import dev.propcov.runner.mutate.line.Sweep;
import dev.propcov.runner.plan.Plan;
import dev.propcov.runner.platform.Platform;
import dev.propcov.runner.quickcheck.Quickcheck;
import dev.propcov.runner.quicktheories.Theories;
import dev.propcov.runner.record.Jacoco;
import dev.propcov.runner.record.Recorder;
import dev.propcov.runner.secret.Secrets;
import dev.propcov.runner.session.Adapters;
import dev.propcov.runner.session.Events;
import dev.propcov.runner.session.Framework;
import dev.propcov.runner.session.Job;
import dev.propcov.runner.session.Library;
import dev.propcov.runner.session.Session;
import dev.propcov.runner.session.Watchdog;
import dev.propcov.runner.text.Throwables;
import dev.propcov.runner.weave.Locations;
import dev.propcov.runner.weave.Pass;
import dev.propcov.runner.weave.Reweaver;
import dev.propcov.runner.weave.Weaver;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Carries out the plan in the file that its argument names, and the plan that the core may give it
 * next. It then ends the JVM, whatever threads are left.
 */
public final class Main {
  private static final long WAITING_MILLIS = 5;

  /** Set once a job has loaded classes that the next must weave again. */
  private @Nullable Reweaver earlier;

  private Main() {}

  public static void main(String[] arguments) throws IOException {
    Plan plan = take(new File(arguments[0]));
    Watchdog.start();
    plan.systemProperties.forEach(System::setProperty);
    Secrets.protect();
    Guard.install(Agent.instrumentation(), plan.guard);
    Main main = new Main();
    main.carryOut(plan);
    while (plan.next != null && awaits(plan.next)) {
      plan = take(plan.next);
      main.carryOut(plan);
    }
    System.exit(0);
  }

  /** The file goes, since it holds the build's system properties. */
  private static Plan take(File file) throws IOException {
    Plan plan = new Plan(file);
    Files.delete(file.toPath());
    return plan;
  }

  /** An empty file says that there is no further job. */
  private static boolean awaits(File next) {
    while (!next.exists()) {
      Watchdog.sleep(WAITING_MILLIS);
    }
    return next.length() > 0;
  }

  private void carryOut(Plan plan) throws IOException {
    Session session = new Session(new Events(plan.events));
    Watchdog.follow(session, plan.stop);
    try {
      Guard.allow(plan.guard);
      if (!plan.guard.isOn || session.switchGuardOn()) {
        prepare(plan, session).run();
      }
    } catch (Throwable thrown) {
      Recorder.releaseReserve();
      if (Throwables.isOutOfMemory(thrown)) {
        session.outOfMemory(thrown);
      }
      thrown.printStackTrace();
      session.giveUp(thrown);
      System.exit(1);
    }
    session.done();
  }

  /** Picks the plan's job, and has classes woven for it. */
  private Job prepare(Plan plan, Session session) throws Exception {
    Adapters adapters = new Adapters(plan, session, Main::adapter, Main::library);
    Job job;
    Jacoco probes = null;
    if (plan.matrix != null) {
      job = new Suite(plan, plan.matrix, session, Agent.instrumentation());
    } else if (plan.replays != null) {
      job = new Replays(plan, plan.replays, session, adapters, Agent.instrumentation());
    } else if (plan.sweep != null) {
      job = new Sweep(plan, plan.sweep, session, adapters, Agent.instrumentation());
    } else if (plan.search != null) {
      Explorer explorer = new Explorer(plan, plan.search, session, adapters);
      JsonValue mutants = plan.search.get("mutants");
      job =
          mutants == null
              ? explorer
              : new KillSearch(explorer, mutants.asObject(), Agent.instrumentation());
    } else {
      job = new Measuring(plan, adapters);
      probes = new Jacoco(plan.jacoco, Agent.instrumentation());
    }
    Recorder.use(probes == null ? null : probes.probes());
    List<Pass> passes = new ArrayList<>(job.passes());
    Reweaver loaded = earlier;
    if (plan.next != null) {
      earlier = new Reweaver();
      passes.add(earlier);
    }
    Weaver weaver = new Weaver(Locations.of(plan.instrumented), probes, passes, session::warn);
    Agent.activate(weaver);
    if (loaded != null) {
      loaded.reweave(job.classesInUse(), weaver, Agent.instrumentation());
    }
    return job;
  }

  private static Framework adapter(String name) {
    switch (name) {
      case "jqwik":
        return new Jqwik();
      case "junit4":
        return new Quickcheck();
      case "junit-jupiter":
        return new Platform(name);
      case "kotest":
        return new Kotest();
      default:
        throw new IllegalArgumentException("no adapter for " + name);
    }
  }

  private static @Nullable Library library(String name) {
    switch (name) {
      case KotestProperties.NAME:
        return new KotestProperties();
      case Theories.NAME:
        return new Theories();
      default:
        return null;
    }
  }
}
