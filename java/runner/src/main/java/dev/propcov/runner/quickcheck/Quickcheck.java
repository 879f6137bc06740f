package dev.propcov.runner.quickcheck;

import dev.propcov.runner.plan.Plan;
import dev.propcov.runner.plan.Planned;
import dev.propcov.runner.session.Framework;
import dev.propcov.runner.session.Outcome;
import dev.propcov.runner.session.Searching;
import dev.propcov.runner.session.Session;
import dev.propcov.runner.weave.CallPatch;
import dev.propcov.runner.weave.Patch;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.Ignore;
import org.junit.runner.RunWith;

/**
 * Runs tests through each class's own JUnit 4 runner, with no JUnit Platform, and steers those that
 * are junit-quickcheck's.
 */
public final class Quickcheck implements Framework {
  static final String NAME = "junit-quickcheck";
  private static final String ROOT = "com/pholser/junit/quickcheck/";

  @Override
  public List<Patch> patches() {
    String generation = ROOT + "internal/generator/PropertyParameterGenerationContext";
    String parameter = ROOT + "internal/PropertyParameterContext";
    String statement = ROOT + "runner/PropertyStatement";
    String verifier = ROOT + "runner/PropertyVerifier";
    return Arrays.asList(
        // Modes came with 0.8.
        CallPatch.ofObject(statement, ROOT + "Property", "mode", Pace.class, "mode").optional(),
        CallPatch.before(statement, verifier, "verify", Pace.class, "beforeTrial"),
        CallPatch.instead(
            verifier + "$2",
            "org/junit/runners/model/FrameworkMethod",
            "invokeExplosively",
            Pace.class,
            "invoke"),
        CallPatch.ofResult(statement, ROOT + "Property", "trials", Steering.class, "trials"),
        CallPatch.ofResult(
            ROOT + "runner/JUnitQuickcheck",
            "java/util/Random",
            "<init>",
            Steering.class,
            "generatorChoice"),
        CallPatch.ofResult(generation, parameter, "fixedSeed", Steering.class, "fixedSeed"),
        CallPatch.ofResult(generation, parameter, "seed", Steering.class, "seed"));
  }

  @Override
  public List<Patch> replayPatches() {
    String control = ROOT + "internal/ShrinkControl";
    return Collections.singletonList(
        CallPatch.ofResult(
            ROOT + "runner/PropertyStatement", control, "shouldShrink", Pace.class, "noShrinking"));
  }

  @Override
  public Searching searching() {
    return new QuickcheckSearch();
  }

  @Override
  public void run(Plan plan, List<Planned> properties, Session session) {
    Categories categories = new Categories(plan.includedTags, plan.excludedTags);
    Map<Class<?>, Map<Method, Planned>> classes = new LinkedHashMap<>();
    for (Planned property : properties) {
      try {
        Class<?> type = property.loadClass();
        Method method = property.loadMethod();
        Set<String> own = Categories.of(type, method);
        if (!categories.admit(own)) {
          session.excludedByTags(property, own);
        } else if (type.isAnnotationPresent(Ignore.class)) {
          session.finishUnstarted(
              property, Outcome.skipped(type.getAnnotation(Ignore.class).value()));
        } else if (type.isAnnotationPresent(RunWith.class) || !property.framework.equals(NAME)) {
          classes.computeIfAbsent(type, key -> new LinkedHashMap<>()).put(method, property);
        }
      } catch (ReflectiveOperationException | LinkageError e) {
        session.finishUnstarted(property, Outcome.failed(e));
      }
    }
    classes.forEach((type, methods) -> new ClassRun(type, methods, session).run());
  }
}
