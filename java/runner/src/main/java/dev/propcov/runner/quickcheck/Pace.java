package dev.propcov.runner.quickcheck;

import com.eclipsesource.json.Json;
import dev.propcov.runner.plan.Planned;
import dev.propcov.runner.session.Pacing;
import dev.propcov.runner.session.Session;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.runners.model.FrameworkMethod;

/** What patched junit-quickcheck calls for its mode, and around each trial. */
public final class Pace {
  /**
   * Thrown to end junit-quickcheck's loop of trials, which has no other way out. It is not a
   * failure.
   */
  static final class Enough extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private static @Nullable Pace current;

  private final Session session;
  private final Pacing pacing;
  private final boolean isFinite;
  private final boolean isExhaustive;

  private Pace(Planned property, Class<?> test, Method method, Session session) {
    this.session = session;
    pacing = new Pacing(property.strategy, session, test, "After", "Rule");
    isFinite = Arrays.stream(method.getParameters()).allMatch(Pace::isFinite);
    String marker = annotation(method.getAnnotations(), "Property");
    String wanted = property.strategy.generation;
    String obstacle = null;
    if (wanted.equals("exhaustive") && !marker.contains("mode=")) {
      obstacle = "junit-quickcheck has an exhaustive mode only since 0.8";
    } else if (wanted.equals("exhaustive") && !isFinite) {
      obstacle = "junit-quickcheck can list only booleans, enums and the values of @Only";
    } else if (wanted.equals("randomized")
        && marker.contains("EXHAUSTIVE")
        && Stream.of(method.getParameters()).anyMatch(Pace::hasOnly)) {
      obstacle = "junit-quickcheck would ignore its @Only";
    }
    if (obstacle != null) {
      session.cannotFollow("generation", obstacle);
    }
    isExhaustive =
        (wanted.isEmpty() || obstacle != null)
            ? marker.contains("EXHAUSTIVE")
            : wanted.equals("exhaustive");
  }

  private static boolean isFinite(Parameter parameter) {
    Class<?> type = parameter.getType();
    return type.isEnum() || type == boolean.class || type == Boolean.class || hasOnly(parameter);
  }

  private static boolean hasOnly(Parameter parameter) {
    return !annotation(parameter.getAnnotatedType().getAnnotations(), "Only").isEmpty();
  }

  /** As text, since early versions lack some annotations. Empty if it is absent. */
  private static String annotation(Annotation[] annotations, String name) {
    for (Annotation annotation : annotations) {
      Class<?> type = annotation.annotationType();
      if (type.getName().startsWith("com.pholser.") && type.getSimpleName().equals(name)) {
        return annotation.toString();
      }
    }
    return "";
  }

  /** Call when the property has started. */
  static void begin(Planned property, Class<?> test, Method method, Session session) {
    current = new Pace(property, test, method, session);
  }

  /** Returns the failure that junit-quickcheck has not seen. */
  static Pacing.@Nullable Failure end() {
    Pace ended = current;
    current = null;
    if (ended == null) {
      return null;
    }
    Pacing.Failure failure = ended.pacing.finish();
    boolean listedAll = ended.isExhaustive && ended.isFinite && !ended.pacing.ranOutOfTime();
    ended.session.note("exhaustive", Json.value(listedAll));
    return failure;
  }

  /** There, trials are values for each parameter, and their product runs. */
  static boolean isExhaustive() {
    return current != null && current.isExhaustive;
  }

  public static Object mode(Object own) {
    if (current != null) {
      String wanted = current.isExhaustive ? "EXHAUSTIVE" : "SAMPLING";
      for (Enum<?> mode : ((Enum<?>) own).getDeclaringClass().getEnumConstants()) {
        if (mode.name().equals(wanted)) {
          return mode;
        }
      }
    }
    return own;
  }

  public static boolean noShrinking(boolean own) {
    return false;
  }

  public static void beforeTrial() {
    if (current != null && !current.pacing.allowsAnother()) {
      throw new Enough();
    }
  }

  public static @Nullable Object invoke(FrameworkMethod method, Object test, Object[] arguments)
      throws Throwable {
    if (current == null || !current.pacing.intercepts()) {
      return method.invokeExplosively(test, arguments);
    }
    current.pacing.run(Arrays.asList(arguments), () -> method.invokeExplosively(test, arguments));
    return null;
  }
}
