package dev.propcov.runner.record;

import dev.propcov.runner.bytecode.MethodRewriter;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.MethodVisitor;

/**
 * Records the instructions that threw. JaCoCo's probes come after the code that they prove, so they
 * miss such an instruction, and the path to it.
 *
 * <p>In a file, a method's instructions are the probes of a class of its own, which JaCoCo passes
 * over. {@code rust/coverage/src/jacoco/exec.rs} gives its name and id.
 */
public final class Throws {
  private static final Map<Long, Map<String, ThrowSites>> BY_CLASS = new HashMap<>();
  private static final TreeMap<Integer, Method> BY_FIRST_SITE = new TreeMap<>();

  /** By site. Both arrays have room for all, so that a handler allocates nothing. */
  private static volatile boolean[] seen = new boolean[1024];

  private static int[] untold = new int[1024];
  private static int untoldCount;
  private static int siteCount;

  private static final class Method {
    final long classId;
    final String className;
    final ThrowSites sites;
    @Nullable ProbedClass record;

    Method(long classId, String className, ThrowSites sites) {
      this.classId = classId;
      this.className = className;
      this.sites = sites;
    }

    ProbedClass record() {
      if (record == null) {
        boolean[] byOrdinal = new boolean[sites.instructions];
        record = new ProbedClass(classId + 1 + sites.method, className.concat(".threw"), byOrdinal);
      }
      return record;
    }
  }

  private Throws() {}

  /** What woven code calls. */
  public static void at(int site) {
    if (!seen[site]) {
      add(site);
    }
  }

  private static synchronized void add(int site) {
    if (!seen[site]) {
      untold[untoldCount++] = site;
      seen[site] = true;
    }
  }

  static synchronized void drainInto(Hits hits, @Nullable Trace trace) {
    for (; untoldCount > 0; untoldCount--) {
      int site = untold[untoldCount - 1];
      Method method = BY_FIRST_SITE.floorEntry(site).getValue();
      hits.add(method.record(), method.sites.ordinals[site - method.sites.first], trace);
      seen[site] = false;
    }
  }

  /** Adds the handlers to a class that JaCoCo has made of {@code original}. */
  static byte[] weave(long id, String name, byte[] original, byte[] probed) {
    Map<String, ThrowSites> methods = number(id, name, ThrowSites.of(original));
    if (methods.isEmpty()) {
      return probed;
    }
    return new MethodRewriter() {
      @Override
      protected MethodVisitor rewrite(Declaration method) {
        ThrowSites sites = methods.get(method.name.concat(method.descriptor));
        return sites == null
            ? method.write()
            : new ThrowHandlers(method.write(), sites, method.name, method.hasFrames);
      }
    }.applyTo(probed, ClassReader.EXPAND_FRAMES);
  }

  /** A class that several loaders define keeps its numbers. */
  private static synchronized Map<String, ThrowSites> number(
      long id, String name, Map<String, ThrowSites> methods) {
    Map<String, ThrowSites> known = BY_CLASS.putIfAbsent(id, methods);
    if (known != null) {
      return known;
    }
    for (ThrowSites sites : methods.values()) {
      sites.first = siteCount;
      siteCount += sites.ordinals.length;
      BY_FIRST_SITE.put(sites.first, new Method(id, name, sites));
    }
    if (siteCount > untold.length) {
      untold = Arrays.copyOf(untold, 2 * siteCount);
      seen = Arrays.copyOf(seen, 2 * siteCount);
    }
    return methods;
  }
}
