package dev.propcov.runner.explore.value;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Objects;

/** Tells the annotations that only constrain a value from those that may choose its generator. */
final class Annotations {
  private Annotations() {}

  /** Whether it is a framework's own, and names no generator. */
  static boolean isPlain(Annotation annotation) {
    String name = annotation.annotationType().getName();
    if (name.equals("net.jqwik.api.ForAll")) {
      return Arrays.stream(annotation.annotationType().getDeclaredMethods())
          .allMatch(member -> hasDefault(annotation, member));
    }
    return name.startsWith("net.jqwik.api.constraints.")
        || name.startsWith("net.jqwik.time.")
        || (name.startsWith("com.pholser.junit.quickcheck.")
            && !name.contains(".From")
            && !name.endsWith(".Produced"))
        || name.matches(".*\\.(Nullable|NonNull|Nonnull|NotNull)");
  }

  private static boolean hasDefault(Annotation annotation, Method member) {
    try {
      return Objects.deepEquals(member.invoke(annotation), member.getDefaultValue());
    } catch (ReflectiveOperationException unreadable) {
      return false;
    }
  }
}
