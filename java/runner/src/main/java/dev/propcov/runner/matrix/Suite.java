package dev.propcov.runner.matrix;

import dev.propcov.runner.plan.Plan;
import dev.propcov.runner.plan.SuitePlan;
import dev.propcov.runner.session.Session;
import dev.propcov.runner.text.Texts;
import dev.propcov.runner.weave.Locations;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Runs all tests that a plan names, one at a time. Its other half is {@code matrix/mod.rs}. */
public final class Suite {
  final Plan plan;
  final SuitePlan order;
  final List<Class<?>> classes = new ArrayList<>();

  private final Set<String> leftOut;

  private Suite(Plan plan, SuitePlan order) {
    this.plan = plan;
    this.order = order;
    leftOut = new HashSet<>(order.leftOut);
  }

  public static void run(
      Plan plan, SuitePlan order, Session session, Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException {
    Suite suite = new Suite(plan, order);
    Bridge bridge = new Bridge(instrumentation);
    Sites sites = new Sites(bridge);
    Statements statements = new Statements(sites, order.sourceRoots);
    Recording recording = new Recording(sites::get, statements::continuing, session::send);
    Timeline timeline =
        new Timeline(sites::drain, new ForeignTests(plan.guard.foreignTests, session, recording));
    bridge.setHook(new Announcements(timeline, session::warn));
    session.beforeCutShort(timeline::abort);
    Locations main = Locations.of(order.counted);
    instrumentation.addTransformer(
        new Instrumenter(sites, (name, domain) -> main.hold(domain), false, session::warn), true);

    for (String name : order.classes) {
      try {
        if (suite.wants(name)) {
          Class<?> type = Class.forName(name, false, ClassLoader.getSystemClassLoader());
          // This links the class, so that a broken one fails here and not inside an engine.
          if (type.getMethods().length > 0) {
            suite.classes.add(type);
          }
        }
      } catch (ClassNotFoundException | LinkageError e) {
        session.warn(name + " is left out, because it cannot be loaded: " + e);
      }
    }
    if (order.vintage) {
      if (exists("org.junit.runner.JUnitCore")) {
        Junit4Tests.run(suite, timeline);
      } else if (exists("junit.framework.TestCase")) {
        Junit3Tests.run(suite, timeline);
      }
    }
    if (order.platform) {
      PlatformTests.run(suite);
    }
  }

  /** Whether nothing that the name begins with is left out: its class, its method or its run. */
  boolean wants(String name) {
    for (int end = 0; end < name.length(); end++) {
      if ("$#[".indexOf(name.charAt(end)) >= 0 && leftOut.contains(name.substring(0, end))) {
        return false;
      }
    }
    return !leftOut.contains(name);
  }

  /** Makes a class's tests inside a group, since that runs constructors and parameter methods. */
  static void inGroup(Timeline timeline, Class<?> type, Tests tests) {
    Timeline.Key key = new Timeline.Key(timeline, type);
    timeline.begin(key, null, new Span(Span.Kind.GROUP, type.getName()));
    try {
      tests.run();
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      timeline.note(key, Span.FAILED, Texts.summary(e));
    }
    timeline.end(key);
  }

  interface Tests {
    void run() throws ReflectiveOperationException;
  }

  private static boolean exists(String name) {
    return ClassLoader.getSystemResource(name.replace('.', '/') + ".class") != null;
  }
}
