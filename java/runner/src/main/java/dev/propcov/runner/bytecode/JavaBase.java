package dev.propcov.runner.bytecode;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Map;
import java.util.Set;

/** Defines classes in {@code java.lang}, which every class loader and module sees. */
public final class JavaBase {
  private JavaBase() {}

  public static Class<?> define(String name, byte[] bytes, Instrumentation instrumentation)
      throws ReflectiveOperationException, IOException {
    boolean isJava8 = System.getProperty("java.specification.version").equals("1.8");
    return (Class<?>)
        (isJava8 ? defineOnJava8(name, bytes) : defineInModule(bytes, instrumentation));
  }

  private static Object defineOnJava8(String name, byte[] bytes)
      throws ReflectiveOperationException {
    Class<?> unsafe = Class.forName("sun.misc.Unsafe");
    Field instance = unsafe.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    Class<?>[] parameters = {
      String.class, byte[].class, int.class, int.class, ClassLoader.class, ProtectionDomain.class
    };
    return unsafe
        .getMethod("defineClass", parameters)
        .invoke(instance.get(null), name, bytes, 0, bytes.length, null, null);
  }

  /** Opens the package to a loader of our own, so that the tests gain no access by it. */
  private static Object defineInModule(byte[] bytes, Instrumentation instrumentation)
      throws ReflectiveOperationException, IOException {
    URL jar = JavaBase.class.getProtectionDomain().getCodeSource().getLocation();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {jar}, null)) {
      Class<?> key = loader.loadClass(Key.class.getName());
      Object base = Class.class.getMethod("getModule").invoke(Object.class);
      Set<?> ours = Collections.singleton(Class.class.getMethod("getModule").invoke(key));
      Set<?> none = Collections.emptySet();
      Map<?, ?> nothing = Collections.emptyMap();
      Instrumentation.class
          .getMethod(
              "redefineModule",
              base.getClass(),
              Set.class,
              Map.class,
              Map.class,
              Set.class,
              Map.class)
          .invoke(
              instrumentation,
              base,
              none,
              nothing,
              Collections.singletonMap("java.lang", ours),
              none,
              nothing);
      Object inside =
          MethodHandles.class
              .getMethod("privateLookupIn", Class.class, MethodHandles.Lookup.class)
              .invoke(null, Object.class, key.getField("LOOKUP").get(null));
      return MethodHandles.Lookup.class
          .getMethod("defineClass", byte[].class)
          .invoke(inside, bytes);
    }
  }

  /** Gives a lookup with the access rights of the loader that defines this class. */
  public static final class Key {
    public static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    private Key() {}
  }
}
