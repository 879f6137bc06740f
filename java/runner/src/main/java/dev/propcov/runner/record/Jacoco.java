package dev.propcov.runner.record;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.IllegalClassFormatException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/**
 * JaCoCo's agent, started by us so that we choose the classes that it sees. It has a class loader
 * of its own, apart from any JaCoCo on the project's class path, and writes no file.
 *
 * <p>Its API only gives copies of all probes, which is too slow for each try. So this class, alone,
 * knows the private names of the version that we ship.
 */
public final class Jacoco implements ClassFileTransformer {
  private static final int ALWAYS_SCANNED = 300;

  private final List<ClassFileTransformer> captured = new ArrayList<>();
  private final Object store;
  private final Map<?, ?> entries;
  private final Method classId;
  private final Probes probes = new Probes(this::probesOf, this::classesThatRan, ALWAYS_SCANNED);

  public Jacoco(File jar, Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException {
    String preMain;
    try (JarFile file = new JarFile(jar)) {
      preMain = file.getManifest().getMainAttributes().getValue("Premain-Class");
    }
    ClassLoader loader =
        new URLClassLoader(
            new URL[] {jar.toURI().toURL()}, ClassLoader.getSystemClassLoader().getParent());
    loader
        .loadClass(preMain)
        .getMethod("premain", String.class, Instrumentation.class)
        .invoke(null, "output=none,dumponexit=false,sessionid=propcov", capturing(instrumentation));
    Object agent = loader.loadClass("org.jacoco.agent.rt.RT").getMethod("getAgent").invoke(null);
    store = field(field(agent, "data"), "store");
    entries = (Map<?, ?>) field(store, "entries");
    String checksum = preMain.replace("PreMain", "core.internal.data.CRC64");
    classId = loader.loadClass(checksum).getMethod("classId", byte[].class);
  }

  private Instrumentation capturing(Instrumentation real) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (method.getName().equals("addTransformer")
              && arguments[0].getClass().getName().endsWith(".CoverageTransformer")) {
            captured.add((ClassFileTransformer) arguments[0]);
            return null;
          }
          return method.invoke(real, arguments);
        };
    return (Instrumentation)
        Proxy.newProxyInstance(
            Jacoco.class.getClassLoader(), new Class<?>[] {Instrumentation.class}, handler);
  }

  public Probes probes() {
    return probes;
  }

  /** Adds probes to a class. The JVM does not know this transformer. */
  @Override
  public byte @Nullable [] transform(
      ClassLoader loader,
      String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] original)
      throws IllegalClassFormatException {
    byte[] probed = captured.get(0).transform(loader, name, redefined, domain, original);
    if (probed == null) {
      return null;
    }
    try {
      long id = (Long) classId.invoke(null, (Object) original);
      boolean seesRunner = Recorder.isVisibleTo(loader);
      return probes.add(
          id, name, seesRunner ? withThrows(id, name, original, probed) : probed, seesRunner);
    } catch (ReflectiveOperationException e) {
      throw foreign(e);
    }
  }

  private static byte[] withThrows(long id, String name, byte[] original, byte[] probed) {
    try {
      return Throws.weave(id, name, original, probed);
    } catch (IndexOutOfBoundsException tooLarge) {
      return probed;
    }
  }

  private boolean @Nullable [] probesOf(long id) {
    synchronized (store) {
      Object data = entries.get(id);
      return data == null ? null : (boolean[]) field(data, "probes");
    }
  }

  private int classesThatRan() {
    synchronized (store) {
      return entries.size();
    }
  }

  private static LinkageError foreign(ReflectiveOperationException cause) {
    return new LinkageError("this is not the JaCoCo that PropCov was built for", cause);
  }

  private static Object field(Object owner, String name) {
    try {
      Field field = owner.getClass().getDeclaredField(name);
      field.setAccessible(true);
      return field.get(owner);
    } catch (ReflectiveOperationException e) {
      throw foreign(e);
    }
  }
}
