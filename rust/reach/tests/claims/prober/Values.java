import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.util.*;
import java.util.function.Supplier;

/**
 * Makes the values for one place of one trial. Wherever the project could put code, they report.
 */
record Values(Spy.Origin origin, int depth) {
  /** No value of the type can be made. */
  static final class Lacking extends RuntimeException {
    Lacking(Object what) {
      super(String.valueOf(what));
    }
  }

  /** None names a file outside the working directory, or a host. */
  private static final List<String> TEXTS =
      List.of("kind", "1", "%s", "", "%q", "java.lang.String", "UTF-8", "(", "{} {}", "SECONDS");

  private static final List<Class<?>> CLASSES =
      List.of(Object.class, String.class, Spy.class, Seeds.Sample.class, RuntimeException.class);

  /** What a library reads through these is reported too. */
  private static final List<Class<?>> COLLECTIONS =
      List.of(
          ListIterator.class,
          Iterator.class,
          NavigableSet.class,
          List.class,
          Set.class,
          Deque.class,
          Collection.class,
          NavigableMap.class,
          Map.class,
          Map.Entry.class);

  private Trial trial() {
    return origin.trial();
  }

  <T> T oneOf(List<T> all) {
    return all.get(trial().random.nextInt(all.size()));
  }

  /** In a uniform trial, values of one type are equal, so that most assertions pass. */
  private <T> T usually(List<T> all) {
    return trial().has(Trial.Trait.UNIFORM)
        ? all.get(trial().number % Math.min(3, all.size()))
        : oneOf(all);
  }

  int size() {
    return depth > 3 ? 0 : usually(List.of(1, 2, 1, 0, 3));
  }

  List<Object> some(Wanted type) {
    List<Object> values = new ArrayList<>();
    for (int left = size(); left > 0; left--) {
      values.add(make(type));
    }
    return values;
  }

  Object make(Wanted type) {
    Class<?> raw = type.raw();
    Values inner = new Values(origin, depth + 1);
    if (depth > 6) {
      throw new Lacking(raw);
    } else if (trial().has(Trial.Trait.TWIN)
        && depth == 0
        && raw == Object.class
        && trial().subject != null) {
      return new Values(origin, trial().subject.raw() == Object.class ? 1 : 0)
          .make(trial().subject);
    } else if (raw.isAssignableFrom(Spy.class)) {
      return spy(type);
    } else if (raw.isArray()) {
      List<Object> elements = inner.some(type.argument(0));
      Object array = Array.newInstance(raw.getComponentType(), elements.size());
      for (int at = 0; at < elements.size(); at++) {
        Array.set(array, at, elements.get(at));
      }
      return array;
    }
    Object plain = plain(type);
    if (plain != null) {
      return plain;
    } else if (raw.isInterface() && Seeds.isImplementedByProjects(raw)) {
      return inner.implementation(type);
    }
    Object seeded = inner.seeded(type, Seeds.of(raw));
    return raw.isInterface() && isCollection(raw)
        ? reporting(raw, seeded, origin.as(type))
        : seeded;
  }

  private Object spy(Wanted type) {
    if (trial().has(Trial.Trait.NULLS)
        && type.raw() == Object.class
        && trial().random.nextBoolean()) {
      return null;
    } else if (trial().wantsMocks() && trial().random.nextBoolean()) {
      return Seeds.MOCK;
    }
    if (trial().has(Trial.Trait.PLAIN) && type.raw() == Object.class) {
      return trial().number / 7 % 2 == 0 ? new int[3] : new Seeds.Sample();
    }
    int id = trial().has(Trial.Trait.RISING) ? trial().made++ : usually(List.of(0, 1, 2));
    Spy spy =
        trial().has(Trial.Trait.WIDE)
            ? new Spy.Wide(origin.as(type), id)
            : new Spy(origin.as(type), id);
    trial().first = trial().first == null ? spy : trial().first;
    return trial().has(Trial.Trait.SAME) ? trial().first : spy;
  }

  /** A number, text, class or constant, or null if the type is none of those. */
  Object plain(Wanted type) {
    Class<?> raw = java.lang.invoke.MethodType.methodType(type.raw()).wrap().returnType();
    if (raw == String.class) {
      return usually(TEXTS);
    } else if (raw == Boolean.class) {
      return trial().gave(usually(List.of(true, false)));
    } else if (raw == Class.class) {
      Class<?> bound = type.argument(0).raw();
      return bound == Throwable.class
          ? Trial.Refusal.class
          : bound == Enum.class ? Seeds.UNIT : bound == Object.class ? usually(CLASSES) : bound;
    } else if (raw.isEnum() || raw == Enum.class) {
      return usually(List.of((raw.isEnum() ? raw : Seeds.UNIT).getEnumConstants()));
    }
    boolean isExtreme = trial().has(Trial.Trait.EXTREME) && trial().random.nextBoolean();
    long number =
        isExtreme
            ? oneOf(List.of(-1L, -1L, 40L, 1L << 21, 1L << 31, Long.MIN_VALUE, Long.MAX_VALUE))
            : trial().has(Trial.Trait.RISING)
                ? trial().made++
                : usually(List.of(1L, 0L, 2L, 0L, 1L, 10L, -1L));
    double real = isExtreme ? oneOf(List.of(Double.NaN, Double.NEGATIVE_INFINITY, -1.5)) : number;
    return switch (raw.getName()) {
      case "java.lang.Integer" -> (Object) (int) number;
      case "java.lang.Long" -> (Object) number;
      case "java.lang.Short" -> (Object) (short) number;
      case "java.lang.Byte" -> (Object) (byte) number;
      case "java.lang.Character" -> (Object) (char) (isExtreme ? number : 'k' + number);
      case "java.lang.Double" -> (Object) real;
      case "java.lang.Float" -> (Object) (float) real;
      case "java.math.BigInteger" -> java.math.BigInteger.valueOf(number);
      case "java.math.BigDecimal" -> java.math.BigDecimal.valueOf(number);
      default -> null;
    };
  }

  Object seeded(Wanted type, List<Seeds.Seed> seeds) {
    if (seeds.isEmpty()) {
      throw new Lacking(type.raw());
    }
    Seeds.Seed seed = trial().has(Trial.Trait.UNIFORM) && depth > 0 ? usually(seeds) : oneOf(seeds);
    try {
      return trial().closing(seed.maker().make(this, type));
    } catch (Exception | AssertionError failure) {
      throw failure instanceof Lacking lacking ? lacking : new Lacking(failure);
    }
  }

  /** Calls a factory or constructor. */
  Object call(Executable maker) throws ReflectiveOperationException {
    Object[] arguments =
        Arrays.stream(maker.getGenericParameterTypes()).map(it -> make(Wanted.of(it))).toArray();
    trial().subject = arguments.length == 1 ? Wanted.of(maker.getGenericParameterTypes()[0]) : null;
    return maker instanceof Method method
        ? method.invoke(null, arguments)
        : ((Constructor<?>) maker).newInstance(arguments);
  }

  /** An object of the project's that implements an interface. */
  Object implementation(Wanted type) {
    String text = type.raw() == CharSequence.class ? usually(TEXTS) : null;
    Spy.Origin own = origin.as(type);
    InvocationHandler answers = answers(type);
    return proxy(
        type.raw(),
        (proxy, method, arguments) -> {
          if (text != null) {
            own.called(
                method.getName(), method.getName().matches("equals|hashCode") ? "Object" : "-");
            return method.invoke(text, arguments);
          } else if (method.getDeclaringClass() == Object.class) {
            own.called(method.getName(), "Object");
            return Map.of(
                    "equals",
                    arguments != null && arguments[0] == proxy,
                    "hashCode",
                    0,
                    "toString",
                    "kind")
                .get(method.getName());
          }
          return method.isDefault()
              ? InvocationHandler.invokeDefault(proxy, method, arguments)
              : answers.invoke(proxy, method, arguments);
        });
  }

  /** Answers abstract methods with values of their types. */
  InvocationHandler answers(Wanted type) {
    Map<Type, Wanted> bindings = type.bindings();
    return (proxy, method, arguments) -> {
      origin.as(type).called(method.getName(), "-");
      trial().gaveNull |= arguments != null && Arrays.asList(arguments).contains(null);
      if (method.getReturnType() == void.class) {
        return null;
      }
      Wanted result = Wanted.of(method.getGenericReturnType(), bindings);
      return trial().quietly(() -> new Values(origin.computed(), depth).make(result));
    };
  }

  private static boolean isCollection(Class<?> type) {
    return type == Iterable.class || COLLECTIONS.stream().anyMatch(it -> it.isAssignableFrom(type));
  }

  /** A collection of the project's that behaves as one of the JDK's does. */
  private static Object reporting(Class<?> type, Object real, Spy.Origin origin) {
    Class<?> widest =
        COLLECTIONS.stream()
            .filter(it -> type.isAssignableFrom(it) && it.isInstance(real))
            .findFirst()
            .orElse(type);
    return proxy(
        widest,
        (proxy, method, arguments) -> {
          boolean isOfObject = method.getDeclaringClass() == Object.class;
          origin.called(method.getName(), isOfObject ? "Object" : "collection");
          if (method.isDefault()) {
            return InvocationHandler.invokeDefault(proxy, method, arguments);
          }
          // What the project's collection does with its elements is its own code's doing.
          Supplier<Object> call = () -> invoke(method, real, arguments);
          Object result = origin.trial().quietly(call);
          Class<?> declared = method.getReturnType();
          boolean isEntry = result instanceof Map.Entry && !(result instanceof Spy);
          return result != null && (isEntry || isCollection(declared))
              ? reporting(isEntry ? Map.Entry.class : declared, result, origin)
              : result;
        });
  }

  private static Object invoke(Method method, Object receiver, Object[] arguments) {
    try {
      return method.invoke(receiver, arguments);
    } catch (InvocationTargetException | IllegalAccessException failure) {
      throw new Trial.Refusal();
    }
  }

  private static Object proxy(Class<?> type, InvocationHandler handler) {
    if (type.isSealed() || !Modifier.isPublic(type.getModifiers())) {
      throw new Lacking(type);
    }
    return Proxy.newProxyInstance(Values.class.getClassLoader(), new Class<?>[] {type}, handler);
  }
}
