import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.*;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.BaseStream;
import java.util.stream.Collector;
import org.hamcrest.Matcher;

/** One call of a method, and the facts that it shows. {@code facts.rs} says what each one means. */
final class Trial {
  enum Trait {
    UNIFORM,
    /** Numbers at the ends of their types. */
    EXTREME,
    /** Nulls where the type is {@code Object} or a variable. */
    NULLS,
    /** Values with more interfaces than they need. */
    WIDE,
    /** Callbacks throw. */
    THROWING,
    /** Each number and value is greater than the one before. */
    RISING,
    /** All untyped values are one object. */
    SAME,
    /** Untyped arguments have the type of the value that the receiver was made from. */
    TWIN,
    /** Untyped values are arrays, or objects that reflection can work on. */
    PLAIN
  }

  /** What the project's code throws. */
  static final class Refusal extends RuntimeException {}

  private record Call(String method, Spy.Origin on, String view) {}

  final int number;
  final Random random;
  private final Probe probe;
  private final Set<Trait> traits;
  private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
  private final List<Object> opened = new ArrayList<>();
  private final Set<Boolean> truths = new HashSet<>();
  private final ThreadLocal<Boolean> isQuiet = ThreadLocal.withInitial(() -> false);

  /** The next rising value. */
  int made;

  /** The first spy that was made. */
  Object first;

  /** The type from which a factory made the receiver. */
  Wanted subject;

  volatile boolean gaveNull;
  private volatile boolean isRunning;
  private volatile boolean wasUnequal;
  private volatile String refused;

  Trial(Probe probe, int number, Set<Trait> traits) {
    this.probe = probe;
    this.number = number;
    this.traits = traits;
    random = new Random(new SplittableRandom(31L * probe.line().hashCode() + number).nextLong());
  }

  boolean has(Trait trait) {
    return traits.contains(trait);
  }

  boolean wantsMocks() {
    return probe.owner().getName().startsWith("org.mockito.");
  }

  void called(String method, Spy.Origin on, String view) {
    if (isRunning && !isQuiet.get()) {
      calls.add(new Call(method, on, view));
      if (calls.size() > 200) {
        throw new Refusal();
      } else if (has(Trait.THROWING) && refused == null && random.nextInt(3) > 0) {
        refused = method;
        throw new Refusal();
      }
    }
  }

  boolean compared(boolean isEqual) {
    wasUnequal |= isRunning && !isQuiet.get() && !isEqual;
    return isEqual;
  }

  boolean gave(boolean truth) {
    truths.add(truth);
    return truth;
  }

  <T> T quietly(Supplier<T> work) {
    boolean before = isQuiet.get();
    isQuiet.set(true);
    try {
      return work.get();
    } finally {
      isQuiet.set(before);
    }
  }

  Object closing(Object value) {
    if (value instanceof ExecutorService || value instanceof Timer) {
      opened.add(value);
    }
    return value;
  }

  private Values at(Object place) {
    return new Values(new Spy.Origin(this, place.toString(), "-", false), 0);
  }

  /** Adds what the call shows to {@code facts}. Returns a text that equal results share. */
  String run(Set<String> facts) throws ReflectiveOperationException {
    try {
      if (wantsMocks()) {
        Seeds.startStubbing();
      }
      Object receiver = probe.receiver(at("self"));
      Type[] types = probe.parameters();
      Object[] arguments = new Object[types.length];
      Arrays.setAll(arguments, at -> at(at).make(Wanted.of(types[at])));
      Constructor<?> constructor = probe.constructor();
      isRunning = true;
      Object result =
          closing(
              constructor != null
                  ? constructor.newInstance(arguments)
                  : ((Method) probe.member()).invoke(receiver, arguments));
      isRunning = false;
      returned(facts, receiver, result);
      for (int at = 0; at < arguments.length; at++) {
        if (arguments[at] instanceof Object[] all && all.length > 0 && all[0] instanceof Spy spy) {
          facts.addAll(
              spy.origin.place().equals("" + at) || has(Trait.SAME)
                  ? List.of()
                  : List.of("fills " + at));
        }
      }
      String print = print(result, 0);
      use(facts, result);
      return print;
    } catch (Values.Lacking lacking) {
      facts.add("lacks " + lacking.getMessage().replaceAll("\\s+", " "));
      return "";
    } catch (InvocationTargetException failure) {
      isRunning = false;
      threw(facts, failure.getCause());
      return "";
    } finally {
      isRunning = false;
      for (Object value : opened) {
        if (value instanceof Timer timer) {
          timer.cancel();
        } else {
          ((ExecutorService) value).shutdownNow();
        }
      }
    }
  }

  private void returned(Set<String> facts, Object receiver, Object result) {
    facts.add("returns");
    report(facts, "passing");
    if (refused != null) {
      facts.add("swallows " + refused);
      return;
    }
    if (result == null
        && probe.member() instanceof Method method
        && method.getReturnType() != void.class) {
      facts.add(has(Trait.NULLS) ? "passes-null" : "null");
    } else if (result instanceof Integer || result instanceof Long) {
      facts.addAll(probe.hasRange() ? List.of("number " + result) : List.of());
    } else if (result instanceof Spy
        || result instanceof Object[] all && all.length > 0 && all[0] instanceof Spy) {
      facts.add("hands-back");
    }
    if (gaveNull && !has(Trait.NULLS)) {
      facts.add("gives-null");
    }
    if (result != receiver) {
      facts.add("another");
    }
    if (truths.size() == 1) {
      facts.add("accepts " + truths.iterator().next());
    }
    if (wasUnequal) {
      facts.add(Boolean.FALSE.equals(result) ? "unequal false" : "unequal other");
    }
  }

  private void threw(Set<String> facts, Throwable thrown) {
    report(facts, "failing");
    if (thrown instanceof AssertionError) {
      facts.add("asserts");
    } else if (thrown instanceof Refusal
        || thrown instanceof Values.Lacking
        || thrown instanceof VirtualMachineError) {
      return;
    } else if (refused != null) {
      facts.add("swallows " + refused);
    } else if (Arrays.stream(probe.member().getExceptionTypes())
        .noneMatch(it -> it.isInstance(thrown))) {
      facts.add((thrown instanceof Error ? "error " : "throws ") + thrown.getClass().getName());
    }
  }

  private void report(Set<String> facts, String when) {
    for (Call call = calls.poll(); call != null; call = calls.poll()) {
      Spy.Origin on = call.on;
      facts.add(
          String.join(
              " ",
              "calls",
              call.method,
              call.view,
              on.place(),
              on.variable(),
              "" + on.isComputed(),
              when));
    }
  }

  /** A result that is lazy makes its calls only now. */
  @SuppressWarnings("unchecked")
  private void use(Set<String> facts, Object result) {
    if (!(probe.member() instanceof Method method)
        || has(Trait.THROWING)
        || has(Trait.NULLS)
        || result instanceof Spy) {
      return;
    }
    Wanted given = Wanted.of(method.getGenericReturnType()).argument(0);
    Values values = at("result");
    try {
      // What a variable stands for was not made by the method.
      if (!(method.getGenericReturnType() instanceof java.lang.reflect.TypeVariable)
          && result != null) {
        Supplier<Object> next = () -> quietly(() -> values.make(given));
        isRunning = true;
        if (result instanceof Comparator<?> order) {
          ((Comparator<Object>) order).compare(next.get(), next.get());
        } else if (result instanceof Predicate<?> test) {
          ((Predicate<Object>) test).test(next.get());
        } else if (result instanceof Matcher<?> matcher) {
          matcher.matches(next.get());
        } else if (result instanceof Collector<?, ?, ?> collector) {
          java.util.stream.Stream.of(next.get(), next.get())
              .collect((Collector<Object, ?, ?>) collector);
        } else if (result instanceof BaseStream<?, ?> stream) {
          step(stream.sequential().iterator());
        } else if (result instanceof Iterable<?> all
            && !java.lang.reflect.Proxy.isProxyClass(all.getClass())) {
          step(all.iterator());
        }
      }
    } catch (RuntimeException failure) {
      report(facts, "failing");
    }
    isRunning = false;
    report(facts, result instanceof Matcher ? "matching" : "later");
  }

  private static void step(Iterator<?> iterator) {
    for (int left = 4; left > 0 && iterator.hasNext(); left--) {
      iterator.next();
    }
  }

  private static String print(Object value, int depth) {
    if (value == null
        || depth > 2
        || value instanceof Spy
        || java.lang.reflect.Proxy.isProxyClass(value.getClass())) {
      return "";
    } else if (value.getClass().isArray()) {
      StringJoiner all = new StringJoiner(",");
      for (int at = 0; at < Math.min(8, Array.getLength(value)); at++) {
        all.add(print(Array.get(value, at), depth + 1));
      }
      return all.toString();
    }
    boolean isPlain =
        value instanceof Comparable || value instanceof Optional || value instanceof Number;
    try {
      return isPlain && value.getClass().getClassLoader() == null
          ? value.toString().replaceAll("(@|\\$\\$Lambda)\\S+", "")
          : "";
    } catch (RuntimeException unprintable) {
      return "";
    }
  }
}
