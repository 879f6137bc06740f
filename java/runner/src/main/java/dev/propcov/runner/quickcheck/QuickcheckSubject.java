package dev.propcov.runner.quickcheck;

import com.pholser.junit.quickcheck.Property;
import com.pholser.junit.quickcheck.generator.Generator;
import com.pholser.junit.quickcheck.internal.constraint.ConstraintEvaluator;
import dev.propcov.runner.explore.choice.Tape;
import dev.propcov.runner.explore.framework.Ending;
import dev.propcov.runner.explore.framework.Members;
import dev.propcov.runner.explore.framework.Subject;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.internal.AssumptionViolatedException;
import org.junit.runners.BlockJUnit4ClassRunner;
import org.junit.runners.model.FrameworkMethod;
import org.junit.runners.model.Statement;
import org.junit.runners.model.TestClass;

/**
 * A property of junit-quickcheck. A try has a new test instance, its rules, and the methods before
 * and after.
 */
final class QuickcheckSubject implements Subject {
  private final FrameworkMethod method;
  private final Class<?> testClass;

  /** junit-quickcheck's context for each parameter. */
  private final List<Object> parameters = new ArrayList<>();

  private final Method methodBlock;
  private @Nullable Object verifier;
  private int trials;

  QuickcheckSubject(Object statement) {
    method = (FrameworkMethod) Members.get(statement, "method");
    testClass = ((TestClass) Members.get(statement, "testClass")).getJavaClass();
    try {
      methodBlock =
          BlockJUnit4ClassRunner.class.getDeclaredMethod("methodBlock", FrameworkMethod.class);
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(e);
    }
    methodBlock.setAccessible(true);
    QuickcheckGenerators.collectInto(parameters);
  }

  @Override
  public Class<?> testClass() {
    return testClass;
  }

  @Override
  public Method method() {
    return method.getMethod();
  }

  @Override
  public boolean isGenerated(Parameter parameter) {
    return true;
  }

  @Override
  public List<?> takeTry(Object[] call) {
    verifier = call[0];
    return Arrays.asList(slots().clone());
  }

  /** The array that the verifier passes to the property. */
  private @Nullable Object[] slots() {
    return (Object[]) Members.get(Objects.requireNonNull(verifier), "args");
  }

  @Override
  public @Nullable Object passed() {
    return null;
  }

  @Override
  public @Nullable String findGenerators() {
    trials = method.getAnnotation(Property.class).trials();
    for (Object parameter : parameters) {
      if (Members.get(parameter, "generator")
          .getClass()
          .getSimpleName()
          .equals("ExhaustiveDomainGenerator")) {
        return "its generators list their values, and have no choices to vary";
      }
    }
    return null;
  }

  @Override
  public @Nullable Object[] generate(Tape tape) {
    @Nullable Object[] arguments = new Object[slots().length];
    for (int i = 0; i < arguments.length; i++) {
      Generator<?> generator = (Generator<?>) Members.get(parameters.get(i), "generator");
      QuickcheckRandom random = new QuickcheckRandom(tape.parameter(i));
      arguments[i] =
          QuickcheckGenerators.run(generator, random, new QuickcheckStatus(random, trials), 0);
      ConstraintEvaluator condition =
          (ConstraintEvaluator) Members.get(parameters.get(i), "evaluator");
      condition.bind(arguments[i]);
      if (!condition.evaluate()) {
        throw new IllegalArgumentException("@When refuses the value");
      }
    }
    return arguments;
  }

  @Override
  public boolean isFromGenerator(Throwable thrown) {
    String hooks = QuickcheckGenerators.class.getName();
    return Arrays.stream(thrown.getStackTrace()).anyMatch(it -> it.getClassName().equals(hooks));
  }

  @Override
  public Ending run(@Nullable Object[] given) {
    @Nullable Object[] slots = slots();
    System.arraycopy(given, 0, slots, 0, slots.length);
    try {
      ((Statement) methodBlock.invoke(verifier, method)).evaluate();
      return Ending.PASSED;
    } catch (AssumptionViolatedException refused) {
      return Ending.DISCARDED;
    } catch (Throwable thrown) {
      return Ending.failed(this, thrown);
    } finally {
      Arrays.fill(slots, null);
    }
  }
}
