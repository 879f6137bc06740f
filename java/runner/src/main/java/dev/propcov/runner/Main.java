package dev.propcov.runner;

import dev.propcov.runner.explore.Explorer;
import dev.propcov.runner.guard.Guard;
import dev.propcov.runner.jqwik.Jqwik;
import dev.propcov.runner.kotest.Kotest;
import dev.propcov.runner.matrix.Suite;
import dev.propcov.runner.mutate.Replays;
import dev.propcov.runner.plan.Plan;
import dev.propcov.runner.plan.Planned;
import dev.propcov.runner.platform.Platform;
import dev.propcov.runner.quickcheck.Quickcheck;
import dev.propcov.runner.record.Jacoco;
import dev.propcov.runner.record.Recorder;
import dev.propcov.runner.secret.Secrets;
import dev.propcov.runner.session.Events;
import dev.propcov.runner.session.Framework;
import dev.propcov.runner.session.Session;
import dev.propcov.runner.session.Watchdog;
import dev.propcov.runner.text.Throwables;
import dev.propcov.runner.weave.Body;
import dev.propcov.runner.weave.Patch;
import dev.propcov.runner.weave.Weaver;
import java.io.File;
import java.lang.instrument.ClassFileTransformer;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Carries out the plan in the file that its argument names, and ends the JVM whatever threads are
 * left.
 */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) throws Exception {
    File file = new File(arguments[0]);
    Plan plan = new Plan(file);
    // It holds the build's system properties.
    Files.delete(file.toPath());
    Events events = new Events(plan.events);
    Session session = new Session(events);
    Watchdog.start(session, plan.stop);
    plan.systemProperties.forEach(System::setProperty);
    Secrets.protect();
    Guard.install(Agent.instrumentation(), plan.guard);
    try {
      if (!plan.guard.isOn || session.switchGuardOn()) {
        run(plan, session, events);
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
    System.exit(0);
  }

  private static void run(Plan plan, Session session, Events events) throws Exception {
    if (plan.matrix != null) {
      Suite.run(plan, plan.matrix, session, Agent.instrumentation());
      return;
    }
    Map<String, List<Planned>> byFramework = new LinkedHashMap<>();
    List<Body> bodies = new ArrayList<>();
    for (Planned property : plan.properties) {
      byFramework.computeIfAbsent(property.runner, name -> new ArrayList<>()).add(property);
      bodies.addAll(property.bodies);
    }
    Map<Framework, List<Planned>> frameworks = new LinkedHashMap<>();
    byFramework.forEach((name, properties) -> frameworks.put(adapter(name), properties));
    List<Patch> patches = new ArrayList<>();
    frameworks.keySet().forEach(framework -> patches.addAll(framework.patches()));

    if (plan.replays != null) {
      new Replays(plan, plan.replays, session, events)
          .run(frameworks, bodies, patches, Agent::activate);
      return;
    }
    String search = plan.systemProperties.get(Explorer.PLAN);
    if (search != null) {
      // A search has marks of its own, so the weaver is given no project to probe.
      ClassFileTransformer patching =
          new Weaver(
              (loader, name, type, domain, bytes) -> null,
              Collections.emptyList(),
              Collections.emptyList(),
              patches,
              session::warn);
      Agent.activate(Explorer.prepare(new File(search), patching));
      frameworks.forEach((framework, properties) -> framework.run(plan, properties, session));
      return;
    }
    Jacoco jacoco = new Jacoco(plan.jacoco, Agent.instrumentation());
    Recorder.use(jacoco.probes());
    Agent.activate(new Weaver(jacoco, plan.instrumented, bodies, patches, session::warn));
    frameworks.forEach((framework, properties) -> framework.run(plan, properties, session));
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
}
