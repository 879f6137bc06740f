package dev.propcov.runner.explore.weave;

import com.eclipsesource.json.JsonObject;
import com.eclipsesource.json.JsonValue;
import dev.propcov.runner.bytecode.MethodRewriter;
import dev.propcov.runner.explore.watch.Watch;
import dev.propcov.runner.record.Recorder;
import dev.propcov.runner.weave.Around;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.IllegalClassFormatException;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Changes classes for a search: the project's get marks and sites in the place of JaCoCo's probes,
 * and the frameworks' get {@link Hooks}. Generators in both have their calls numbered.
 */
public final class Rewriter implements ClassFileTransformer {
  private static final Pattern QUICKCHECK_GENERATORS =
      Pattern.compile("com/pholser/junit/quickcheck/(internal/)?generator/.*");

  /** By internal class name, then by method name and descriptor: the marks and sites. */
  private final Map<String, JsonObject> classes = new HashMap<>();

  private final Set<String> bodies;
  private final AtomicInteger moreSites;
  private final ClassFileTransformer patches;
  private final Consumer<String> notes;

  /**
   * Makes one for a JVM.
   *
   * @param bodies the properties' methods: internal class name, a dot, name and descriptor
   * @param sites how many comparisons the core has numbered
   * @param patches steers the frameworks
   */
  public Rewriter(
      JsonObject classes,
      Set<String> bodies,
      int sites,
      ClassFileTransformer patches,
      Consumer<String> notes) {
    classes.forEach(it -> this.classes.put(it.getName(), it.getValue().asObject()));
    this.bodies = bodies;
    this.moreSites = new AtomicInteger(sites);
    this.patches = patches;
    this.notes = notes;
  }

  @Override
  public byte @Nullable [] transform(
      ClassLoader loader,
      String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] original)
      throws IllegalClassFormatException {
    JsonObject methods = classes.get(name);
    byte[] patched =
        methods == null ? patches.transform(loader, name, null, domain, original) : null;
    Hooks hooks = new Hooks(name);
    boolean generates = QUICKCHECK_GENERATORS.matcher(name).matches();
    if ((methods == null && hooks.isEmpty() && !generates) || !Recorder.isVisibleTo(loader)) {
      return patched;
    }
    byte[] bytes = patched != null ? patched : original;
    try {
      try {
        return weave(name, bytes, methods, hooks, generates, moreSites);
      } catch (MethodTooLargeException withEveryComparison) {
        return weave(name, bytes, methods, hooks, generates, null);
      }
    } catch (RuntimeException e) {
      notes.accept(name.replace('/', '.') + " cannot be watched: " + e.getMessage());
      return patched;
    }
  }

  private byte[] weave(
      String owner,
      byte[] bytes,
      @Nullable JsonObject methods,
      Hooks hooks,
      boolean generates,
      @Nullable AtomicInteger sites) {
    return new MethodRewriter() {
      @Override
      protected MethodVisitor rewrite(Declaration method) {
        MethodVisitor code = hooks.write(method);
        // A bridge calls the method that it stands for, which our hook would take for the bridge
        // again.
        if ((methods != null || generates) && (method.access & Opcodes.ACC_BRIDGE) == 0) {
          code = new GeneratorCalls(code, owner, method.name, methods != null);
        }
        if (methods == null) {
          return code;
        }
        if (method.name.equals("<clinit>")) {
          return new Around(code, method.hasFrames, Watch.class, "enterInit", "exitInit");
        }
        String key = method.name + method.descriptor;
        if (bodies.contains(owner + "." + key)) {
          code = new Around(code, method.hasFrames, Watch.class, "enterBody", "exitBody");
        }
        JsonValue plan = methods.get(key);
        if (plan != null && plan.asObject().getBoolean("isTest", false)) {
          code = new TestArithmetic(code, owner);
        }
        return new Marker(code, plan, sites);
      }
    }.applyTo(bytes);
  }
}
