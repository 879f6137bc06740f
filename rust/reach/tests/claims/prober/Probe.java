import static net.bytebuddy.matcher.ElementMatchers.isAbstract;

import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.dynamic.scaffold.subclass.ConstructorStrategy;
import net.bytebuddy.implementation.ExceptionMethod;

/**
 * A method to call on instances of a class.
 *
 * @param isBounded whether a claim is about its exceptions or its range, so that it gets extreme
 *     numbers too. Other methods might take them as sizes.
 */
record Probe(
    String line,
    Class<?> owner,
    Executable member,
    List<Seeds.Seed> receivers,
    boolean isBounded,
    boolean hasRange) {
  private static final Map<Class<?>, Class<?>> SUBCLASSES = new HashMap<>();

  /** From the receiver's class, the declaring class, the name, the descriptor and the claims. */
  static Probe parse(String line) throws ReflectiveOperationException {
    String[] words = line.split(" ", 5);
    ClassLoader loader = Probe.class.getClassLoader();
    Class<?> owner = Class.forName(words[0], false, loader);
    Class<?> declaring = Class.forName(words[1], false, loader);
    MethodType type = MethodType.fromMethodDescriptorString(words[3], loader);
    Executable member =
        words[2].equals("<init>")
            ? declaring.getDeclaredConstructor(type.parameterArray())
            : declaring.getDeclaredMethod(words[2], type.parameterArray());
    member.setAccessible(true);
    boolean hasReceiver = member instanceof Method && !Modifier.isStatic(member.getModifiers());
    List<Seeds.Seed> receivers = hasReceiver ? Seeds.receivers(owner, (Method) member) : null;
    String call = line.substring(0, line.length() - words[4].length());
    return new Probe(
        call, owner, member, receivers, !words[4].isEmpty(), words[4].contains("range"));
  }

  Type[] parameters() {
    Type[] generic = member.getGenericParameterTypes();
    return generic.length == member.getParameterCount() ? generic : member.getParameterTypes();
  }

  Object receiver(Values values) {
    return receivers == null
        ? null
        : values.seeded(Wanted.own(member.getDeclaringClass()), receivers);
  }

  /** Null for a method. That of an abstract class is called through a subclass. */
  Constructor<?> constructor() throws NoSuchMethodException {
    if (!(member instanceof Constructor<?> own)) {
      return null;
    }
    return Modifier.isAbstract(owner.getModifiers())
        ? SUBCLASSES.computeIfAbsent(owner, Probe::subclass).getConstructor(own.getParameterTypes())
        : own;
  }

  private static Class<?> subclass(Class<?> type) {
    return new ByteBuddy()
        .subclass(type, ConstructorStrategy.Default.IMITATE_SUPER_CLASS_OPENING)
        .method(isAbstract())
        .intercept(ExceptionMethod.throwing(IllegalStateException.class))
        .make()
        .load(Probe.class.getClassLoader())
        .getLoaded();
  }
}
