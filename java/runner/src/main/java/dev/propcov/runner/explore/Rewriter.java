package dev.propcov.runner.explore;

import com.eclipsesource.json.JsonValue;
import dev.propcov.runner.bytecode.MethodRewriter;
import dev.propcov.runner.record.Recorder;
import dev.propcov.runner.weave.Around;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.IllegalClassFormatException;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Changes classes for a search: the project's get marks and sites in the place of JaCoCo's probes,
 * and the frameworks' hand each property and each try to {@link Explorer}.
 */
final class Rewriter implements ClassFileTransformer {
  /** Ends the name under which a method that is handed over keeps its code. */
  static final String ORIGINAL = "$propcov";

  /** By class: the method, and the one of {@link Explorer} that takes its place. */
  private static final Map<String, String[]> HANDED_OVER = new HashMap<>();

  static {
    String jqwik = "net/jqwik/engine/execution/";
    String quickcheck = "com/pholser/junit/quickcheck/runner/";
    HANDED_OVER.put(jqwik + "CheckedProperty", new String[] {"check", "aroundProperty"});
    HANDED_OVER.put(jqwik + "lifecycle/AroundTryLifecycle", new String[] {"execute", "aroundTry"});
    HANDED_OVER.put(quickcheck + "PropertyStatement", new String[] {"evaluate", "aroundProperty"});
    HANDED_OVER.put(quickcheck + "PropertyVerifier", new String[] {"verify", "aroundTry"});
  }

  private final Errand errand;
  private final Journal journal;
  private final ClassFileTransformer patches;

  Rewriter(Errand errand, Journal journal, ClassFileTransformer patches) {
    this.errand = errand;
    this.journal = journal;
    this.patches = patches;
  }

  @Override
  public byte @Nullable [] transform(
      ClassLoader loader,
      String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] original)
      throws IllegalClassFormatException {
    JsonValue methods = errand.classes.get(name);
    byte[] patched =
        methods == null ? patches.transform(loader, name, null, domain, original) : null;
    if ((methods == null && !HANDED_OVER.containsKey(name)) || !Recorder.isVisibleTo(loader)) {
      return patched;
    }
    try {
      return weave(name, patched != null ? patched : original, methods);
    } catch (RuntimeException e) {
      journal.note(name.replace('/', '.') + " cannot be watched: " + e.getMessage());
      return patched;
    }
  }

  private byte[] weave(String owner, byte[] bytes, @Nullable JsonValue methods) {
    String[] handed = HANDED_OVER.get(owner);
    return new MethodRewriter() {
      @Override
      protected MethodVisitor rewrite(Declaration method) {
        MethodVisitor code = method.write();
        if (handed != null && handed[0].equals(method.name)) {
          handOver(code, method.descriptor, handed[1]);
          return method.writeAs(method.access, method.name + ORIGINAL);
        }
        if (methods != null && method.name.equals("<clinit>")) {
          return new Around(code, method.hasFrames, Watch.class, "enterInit", "exitInit");
        }
        String key = method.name + method.descriptor;
        if (errand.body.equals(owner + "." + key)) {
          code = new Around(code, method.hasFrames, Watch.class, "enterBody", "exitBody");
        }
        JsonValue plan = methods == null ? null : methods.asObject().get(key);
        return plan == null ? code : new Marker(code, plan.asObject());
      }
    }.applyTo(bytes);
  }

  /** The method's parameters, and its result if it has one, are references. */
  private static void handOver(MethodVisitor method, String descriptor, String hook) {
    int count = Type.getArgumentCount(descriptor);
    method.visitCode();
    method.visitVarInsn(Opcodes.ALOAD, 0);
    method.visitLdcInsn(count);
    method.visitTypeInsn(Opcodes.ANEWARRAY, "java/lang/Object");
    for (int i = 0; i < count; i++) {
      method.visitInsn(Opcodes.DUP);
      method.visitLdcInsn(i);
      method.visitVarInsn(Opcodes.ALOAD, i + 1);
      method.visitInsn(Opcodes.AASTORE);
    }
    method.visitMethodInsn(
        Opcodes.INVOKESTATIC,
        Type.getInternalName(Explorer.class),
        hook,
        "(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;",
        false);
    Type result = Type.getReturnType(descriptor);
    if (result.getSort() != Type.VOID) {
      method.visitTypeInsn(Opcodes.CHECKCAST, result.getInternalName());
    }
    method.visitInsn(result.getOpcode(Opcodes.IRETURN));
    method.visitMaxs(5, count + 1);
    method.visitEnd();
  }
}
