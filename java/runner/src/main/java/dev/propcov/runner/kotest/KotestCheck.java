package dev.propcov.runner.kotest;

import dev.propcov.runner.explore.Explorer;
import dev.propcov.runner.explore.choice.Choices;
import dev.propcov.runner.explore.choice.Tape;
import dev.propcov.runner.explore.framework.Check;
import dev.propcov.runner.explore.watch.Watch;
import dev.propcov.runner.session.Checks;
import io.kotest.property.AfterPropertyContextElement;
import io.kotest.property.BeforePropertyContextElement;
import io.kotest.property.Constraints;
import io.kotest.property.Exhaustive;
import io.kotest.property.Gen;
import io.kotest.property.PropTestConfig;
import io.kotest.property.PropTestListener;
import io.kotest.property.PropertyContext;
import io.kotest.property.PropertyTesting;
import io.kotest.property.RandomSource;
import io.kotest.property.Sample;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.CoroutineContext;
import org.jspecify.annotations.Nullable;

/**
 * One call of Kotest's {@code proptest}, in which all its checks end. A try has the check's
 * listeners and the spec's {@code beforeProperty} and {@code afterProperty}.
 */
public final class KotestCheck extends Check {
  private final List<Gen<?>> generators = new ArrayList<>();
  private final PropTestConfig config;
  private final Object function;
  private final Method invoke;
  private final CoroutineContext test;
  private final Blocking blocking;
  private final SoftAssertions soft = new SoftAssertions();

  /** Early versions of Kotest 5 have neither: nothing draws in the body, and nothing counts. */
  private final @Nullable Method setSource;

  private final @Nullable Method countTry;
  private PropertyContext context;
  private RandomSource ownSeeds = RandomSource.Companion.seeded(0);

  /** For what the body draws in the present one of Kotest's own tries, however often that runs. */
  private long ownSeed;

  private KotestCheck(Checks checks, Object[] call) throws ReflectiveOperationException {
    super(checks);
    int count = call.length - 4;
    for (int i = 1; i <= count; i++) {
      generators.add((Gen<?>) call[i]);
    }
    config = (PropTestConfig) call[count + 1];
    function = call[count + 2];
    Class<?>[] types = new Class<?>[count + 2];
    Arrays.fill(types, Object.class);
    invoke =
        Class.forName("kotlin.jvm.functions.Function" + types.length).getMethod("invoke", types);
    test = ((Continuation<?>) call[count + 3]).getContext();
    blocking = new Blocking(test);
    setSource = contextMethod("setupContextual");
    countTry = contextMethod("markEvaluation");
    context = newContext();
  }

  /** Returns null to leave the check to Kotest. A call that resumes has no generators. */
  public static @Nullable Object check(Object[] call) throws Throwable {
    Checks checks = Checks.of(KotestProperties.NAME);
    // Kotlin's function types end at 22 parameters.
    if (checks == null || !Explorer.takesTries() || call[1] == null || call.length > 24) {
      return null;
    }
    KotestCheck check = new KotestCheck(checks, call);
    return Explorer.aroundCheck(checks, check) ? check.context : null;
  }

  private static @Nullable Method contextMethod(String start) {
    for (Method method : PropertyContext.class.getMethods()) {
      if (method.getName().startsWith(start)) {
        return method;
      }
    }
    return null;
  }

  private PropertyContext newContext() {
    try {
      return new PropertyContext(config);
    } catch (NoSuchMethodError early) {
      return new PropertyContext();
    }
  }

  @Override
  public void passOver() {
    KotestSteering.seed(config.getSeed());
  }

  /** They are the ones that Kotest makes from the same seed. */
  @Override
  public void makeOwnTries() throws Throwable {
    Constraints constraints = (Constraints) KotestSteering.constraints(config.getConstraints());
    if (constraints == null) {
      Integer own = config.getIterations();
      constraints =
          Constraints.Companion.iterations(
              own != null ? own : PropertyTesting.INSTANCE.getDefaultIterationCount());
    }
    long seed = Objects.requireNonNull(KotestSteering.seed(config.getSeed()));
    ownSeeds = RandomSource.Companion.seeded(seed);
    if (generators.stream().allMatch(Exhaustive.class::isInstance)) {
      tryAll(new Object[generators.size()], 0);
      return;
    }
    List<Iterator<? extends Sample<?>>> samples = samples(seed);
    Method evaluate = Constraints.class.getMethod("evaluate", evaluated());
    PropertyContext counting = newContext();
    while ((boolean)
        (evaluate.getParameterCount() == 0
            ? evaluate.invoke(constraints)
            : evaluate.invoke(constraints, counting))) {
      if (countTry != null) {
        countTry.invoke(counting);
      }
      counting.markSuccess();
      Explorer.aroundTry(next(samples));
    }
  }

  private static Class<?>[] evaluated() {
    for (Method method : Constraints.class.getMethods()) {
      if (method.getName().equals("evaluate")) {
        return method.getParameterTypes();
      }
    }
    return new Class<?>[0];
  }

  private void tryAll(Object[] values, int position) throws Throwable {
    if (position == values.length) {
      Explorer.aroundTry(values.clone());
      return;
    }
    for (Object value : ((Exhaustive<?>) generators.get(position)).getValues()) {
      values[position] = value;
      tryAll(values, position + 1);
    }
  }

  private List<Iterator<? extends Sample<?>>> samples(long seed) {
    RandomSource source = RandomSource.Companion.seeded(seed);
    List<Iterator<? extends Sample<?>>> samples = new ArrayList<>();
    generators.forEach(it -> samples.add(it.generate(source, config.getEdgeConfig()).iterator()));
    return samples;
  }

  private static Object[] next(List<Iterator<? extends Sample<?>>> samples) {
    return samples.stream().map(it -> it.next().getValue()).toArray();
  }

  @Override
  protected void tryOnce() throws Throwable {
    blocking.run(continuation -> start(next(samples(0)), continuation));
  }

  @Override
  protected void tryWith(Choices choices) throws Throwable {
    call(generate(index -> choices));
  }

  @Override
  protected List<?> argumentsOf(Object[] call) {
    ownSeed = ownSeeds.getRandom().nextLong();
    return Arrays.asList(call);
  }

  @Override
  public @Nullable Object passed() {
    return null;
  }

  @Override
  public @Nullable Object[] generate(Tape tape) {
    return generate(tape::parameter);
  }

  private @Nullable Object[] generate(IntFunction<Choices> choices) {
    boolean hasEdgeCases = config.getEdgeConfig().getEdgecasesGenerationProbability() > 0;
    @Nullable Object[] arguments = new Object[generators.size()];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = KotestGenerators.generate(generators.get(i), choices.apply(i), hasEdgeCases);
    }
    return arguments;
  }

  @Override
  public boolean isFromGenerator(Throwable thrown) {
    String hooks = KotestGenerators.class.getName();
    return Arrays.stream(thrown.getStackTrace()).anyMatch(it -> it.getClassName().equals(hooks));
  }

  @Override
  protected void call(@Nullable Object[] arguments) throws Throwable {
    // What a body collects would grow with the tries.
    context = newContext();
    Tape tape = Tape.current();
    if (setSource != null) {
      setSource.invoke(
          context,
          tape != null
              ? KotestGenerators.sourceOf(tape.shared())
              : RandomSource.Companion.seeded(ownSeed));
    }
    BeforePropertyContextElement before = test.get(BeforePropertyContextElement.Key);
    AfterPropertyContextElement after = test.get(AfterPropertyContextElement.Key);
    for (PropTestListener listener : config.getListeners()) {
      blocking.run(listener::beforeTest);
    }
    if (before != null) {
      blocking.run(before.getBefore()::invoke);
    }
    // The body's own edges end where it first suspends.
    Watch.enterBody();
    try {
      blocking.run(
          continuation -> {
            soft.suspend();
            return start(arguments, continuation);
          });
    } finally {
      Watch.exitBody();
      soft.resume();
      if (after != null) {
        blocking.run(after.getAfter()::invoke);
      }
      for (PropTestListener listener : config.getListeners()) {
        blocking.run(listener::afterTest);
      }
    }
  }

  private @Nullable Object start(@Nullable Object[] arguments, Object continuation)
      throws Throwable {
    @Nullable Object[] all = new Object[arguments.length + 2];
    all[0] = context;
    System.arraycopy(arguments, 0, all, 1, arguments.length);
    all[all.length - 1] = continuation;
    try {
      return invoke.invoke(function, all);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
