package dev.propcov.runner.jqwik;

import dev.propcov.runner.explore.choice.Choices;
import dev.propcov.runner.explore.choice.Tape;
import dev.propcov.runner.explore.framework.Ending;
import dev.propcov.runner.explore.framework.Members;
import dev.propcov.runner.explore.framework.Subject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.JqwikException;
import net.jqwik.api.RandomGenerator;
import net.jqwik.api.Shrinkable;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;
import net.jqwik.api.lifecycle.TryExecutionResult;
import org.jspecify.annotations.Nullable;

/** A property of jqwik. Its tries are made from outside all of jqwik's hooks and the project's. */
final class JqwikSubject implements Subject {
  /** jqwik's {@code CheckedProperty}. */
  private final Object property;

  private final PropertyLifecycleContext context;

  /** By generated parameter: one for each arbitrary that fits its type. */
  private final List<List<RandomGenerator<?>>> generators = new ArrayList<>();

  private final List<Integer> positions = new ArrayList<>();
  private final List<Type> types = new ArrayList<>();
  private final List<Shrinkable<?>> generated = new ArrayList<>();
  private @Nullable Object lifecycle;
  private @Nullable Object tryContext;

  /** Adds the parameters that no generator fills. Null if there are none. */
  private @Nullable Object resolver;

  JqwikSubject(Object property) {
    this.property = property;
    this.context = (PropertyLifecycleContext) Members.get(property, "propertyLifecycleContext");
  }

  @Override
  public Class<?> testClass() {
    return context.containerClass();
  }

  @Override
  public Method method() {
    return context.targetMethod();
  }

  @Override
  public boolean isGenerated(Parameter parameter) {
    return Arrays.stream(parameter.getAnnotations())
        .anyMatch(
            it -> it instanceof ForAll || it.annotationType().isAnnotationPresent(ForAll.class));
  }

  @Override
  public List<?> takeTry(Object[] call) {
    lifecycle = call[0];
    tryContext = call[1];
    return (List<?>) call[2];
  }

  @Override
  public Object passed() {
    return TryExecutionResult.satisfied();
  }

  @Override
  public @Nullable String findGenerators() throws ReflectiveOperationException {
    if (((Optional<?>) Members.get(property, "optionalData")).isPresent()) {
      return "its inputs come from @FromData";
    }
    int size = (int) Members.call(Members.get(property, "configuration"), "getTries");
    List<?> all = (List<?>) Members.get(property, "propertyParameters");
    for (Object parameter : (List<?>) Members.get(property, "forAllParameters")) {
      List<RandomGenerator<?>> fitting = new ArrayList<>();
      Object arbitraries =
          Members.call(Members.get(property, "arbitraryResolver"), "forParameter", parameter);
      // Without jqwik's edge cases, which are finished values with no choices inside to vary.
      ((Collection<?>) arbitraries).forEach(it -> fitting.add(((Arbitrary<?>) it).generator(size)));
      generators.add(fitting);
      positions.add(all.indexOf(parameter));
      types.add(method().getGenericParameterTypes()[all.indexOf(parameter)]);
    }
    resolver = generators.size() < all.size() ? newResolver(all) : null;
    return generators.isEmpty() ? "no generator fills a parameter" : null;
  }

  private Object newResolver(List<?> parameters) throws ReflectiveOperationException {
    Constructor<?> constructor =
        Class.forName("net.jqwik.engine.execution.ResolvingParametersGenerator")
            .getDeclaredConstructors()[0];
    Class<?> source = constructor.getParameterTypes()[1];
    Object ours =
        Proxy.newProxyInstance(
            source.getClassLoader(), new Class<?>[] {source}, (self, next, none) -> generated);
    Object[] arguments = {parameters, ours, Members.get(property, "resolveParameterHook"), context};
    constructor.setAccessible(true);
    return constructor.newInstance(Arrays.copyOf(arguments, constructor.getParameterCount()));
  }

  @Override
  public @Nullable Object[] generate(Tape tape) throws ReflectiveOperationException {
    generated.clear();
    // As in jqwik, parameters of one type, such as a type variable, get the same arbitrary.
    Map<Type, Integer> picked = new HashMap<>();
    for (int i = 0; i < generators.size(); i++) {
      List<RandomGenerator<?>> fitting = generators.get(i);
      Choices choices = tape.parameter(positions.get(i));
      int pick =
          fitting.size() == 1
              ? 0
              : picked.computeIfAbsent(types.get(i), type -> choices.nextInt(fitting.size()));
      generated.add(fitting.get(pick % fitting.size()).next(choices));
    }
    List<?> all =
        resolver == null
            ? generated
            : (List<?>) Members.call(resolver, "next", Objects.requireNonNull(tryContext));
    @Nullable Object[] arguments = new Object[all.size()];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = ((Shrinkable<?>) all.get(i)).value();
    }
    return arguments;
  }

  @Override
  public boolean isFromGenerator(Throwable thrown) {
    for (StackTraceElement frame : thrown.getStackTrace()) {
      String owner = frame.getClassName();
      if (owner.startsWith("net.jqwik.engine.properties.shrinking.")
          || (owner.startsWith("net.jqwik.") && frame.getMethodName().equals("nextTransformer"))) {
        return true;
      }
    }
    return thrown instanceof JqwikException;
  }

  @Override
  public Ending run(@Nullable Object[] given) {
    TryExecutionResult result;
    try {
      Object[] call = {
        Objects.requireNonNull(lifecycle),
        Objects.requireNonNull(tryContext),
        new ArrayList<>(Arrays.asList(given))
      };
      result = (TryExecutionResult) Members.original(call);
    } catch (Throwable thrown) {
      return Ending.failed(this, thrown);
    }
    switch (result == null ? "" : result.status().name()) {
      case "FALSIFIED":
        return Ending.failed(this, result == null ? null : result.throwable().orElse(null));
      case "INVALID":
        return Ending.DISCARDED;
      default:
        return Ending.PASSED;
    }
  }
}
