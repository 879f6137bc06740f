package dev.propcov.runner.jqwik;

import dev.propcov.runner.explore.framework.Members;
import dev.propcov.runner.plan.Planned;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;
import org.jspecify.annotations.Nullable;

/** Does by reflection what jqwik has an API for since 1.3.4. */
final class EarlyJqwik {
  private EarlyJqwik() {}

  /** Sets tries and seed, and returns the seed that the property will use. */
  static String steer(PropertyLifecycleContext context, Planned property) {
    try {
      Object descriptor = field(context, "methodDescriptor").get(context);
      Object configuration = field(descriptor, "configuration").get(descriptor);
      if (property.tries != null) {
        Members.set(configuration, "tries", property.tries);
      }
      if (property.forcesSeed || "".equals(Members.find(configuration, "seed"))) {
        Members.set(configuration, "seed", property.seed);
      }
      return (String) Members.get(configuration, "seed");
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("PropCov needs jqwik 1.3 or newer", e);
    }
  }

  static @Nullable List<?> counterexample(PropertyExecutionResult result) {
    for (Method method : PropertyExecutionResult.class.getMethods()) {
      if (method.getName().startsWith("falsified")) {
        try {
          return (List<?>) ((Optional<?>) method.invoke(result)).orElse(null);
        } catch (ReflectiveOperationException e) {
          throw new LinkageError("PropCov needs jqwik 1.3 or newer", e);
        }
      }
    }
    return null;
  }

  private static Field field(Object owner, String name) throws NoSuchFieldException {
    Field field = owner.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
