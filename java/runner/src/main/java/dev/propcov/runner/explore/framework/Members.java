package dev.propcov.runner.explore.framework;

import dev.propcov.runner.weave.MemberPatch;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reaches the fields and methods that the frameworks do not publish. */
public final class Members {
  private static final ClassValue<Map<String, Field>> FIELDS =
      new ClassValue<Map<String, Field>>() {
        @Override
        protected Map<String, Field> computeValue(Class<?> type) {
          Map<String, Field> fields = new HashMap<>();
          for (Class<?> each = type;
              each != null && !each.getName().startsWith("java.");
              each = each.getSuperclass()) {
            for (Field field : each.getDeclaredFields()) {
              field.setAccessible(true);
              fields.putIfAbsent(field.getName(), field);
            }
          }
          return fields;
        }
      };

  private static final ClassValue<Method> ORIGINALS =
      new ClassValue<Method>() {
        @Override
        protected Method computeValue(Class<?> type) {
          for (Method method : type.getDeclaredMethods()) {
            if (method.getName().endsWith(MemberPatch.ORIGINAL)) {
              method.setAccessible(true);
              return method;
            }
          }
          throw new IllegalStateException(type + " was not rewritten");
        }
      };

  private Members() {}

  /** Null if this version of the framework has no such field. */
  public static @Nullable Object find(Object owner, String name) {
    Field field = FIELDS.get(owner.getClass()).get(name);
    try {
      return field == null ? null : field.get(owner);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  public static Object get(Object owner, String name) {
    return Objects.requireNonNull(
        find(owner, name), () -> owner.getClass().getName() + " has no " + name);
  }

  /** A patch must have made the field writable, since newer JVMs warn if a final one is set. */
  public static void set(Object owner, String name, Object value) {
    Field field = Objects.requireNonNull(FIELDS.get(owner.getClass()).get(name), name);
    if (Modifier.isFinal(field.getModifiers())) {
      throw new IllegalStateException(field + " is final");
    }
    try {
      field.set(owner, value);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Calls the public method of that name and number of parameters. */
  public static Object call(Object owner, String name, Object... arguments)
      throws ReflectiveOperationException {
    for (Method method : owner.getClass().getMethods()) {
      if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
        method.setAccessible(true);
        return method.invoke(owner, arguments);
      }
    }
    throw new NoSuchMethodException(owner.getClass().getName() + "." + name);
  }

  /** Runs the framework's own code of the method that the search took over. */
  public static @Nullable Object original(Object[] call) throws Throwable {
    try {
      Object[] arguments = Arrays.copyOfRange(call, 1, call.length);
      return ORIGINALS.get(call[0].getClass()).invoke(call[0], arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
