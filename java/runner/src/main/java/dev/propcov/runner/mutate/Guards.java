package dev.propcov.runner.mutate;

import dev.propcov.runner.bytecode.MethodRewriter;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Weaves all mutants in as their classes load, each as {@code if (Switch.isOn(id)) return value;}
 * before the method's own code. It adds no member or local, so all frames hold.
 */
public final class Guards implements ClassFileTransformer {
  private static final String SWITCH = Type.getInternalName(Switch.class);

  private final Map<String, List<Mutant>> byClass = new HashMap<>();
  private final Predicate<ClassLoader> seesRunner;
  private final Consumer<String> warnings;

  public Guards(
      Collection<Mutant> mutants, Predicate<ClassLoader> seesRunner, Consumer<String> warnings) {
    mutants.forEach(
        mutant -> byClass.computeIfAbsent(mutant.owner, owner -> new ArrayList<>()).add(mutant));
    this.seesRunner = seesRunner;
    this.warnings = warnings;
  }

  @Override
  public byte @Nullable [] transform(
      ClassLoader loader,
      String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] original) {
    List<Mutant> mutants = byClass.get(name);
    if (mutants == null || !seesRunner.test(loader)) {
      return null;
    }
    try {
      return weave(original, mutants);
    } catch (RuntimeException e) {
      warnings.accept(name.replace('/', '.') + " cannot be mutated: " + e.getMessage());
      return null;
    }
  }

  private static byte[] weave(byte[] original, List<Mutant> mutants) {
    return new MethodRewriter() {
      @Override
      protected MethodVisitor rewrite(Declaration method) {
        MethodVisitor code = method.write();
        for (Mutant mutant : mutants) {
          if (mutant.method.equals(method.name) && mutant.descriptor.equals(method.descriptor)) {
            code = new Guard(code, mutant, method.hasFrames);
          }
        }
        return code;
      }
    }.applyTo(original);
  }

  private static final class Guard extends MethodVisitor {
    private final Mutant mutant;
    private final boolean hasFrames;

    Guard(MethodVisitor next, Mutant mutant, boolean hasFrames) {
      super(Opcodes.ASM9, next);
      this.mutant = mutant;
      this.hasFrames = hasFrames;
    }

    @Override
    public void visitCode() {
      Label off = new Label();
      mv.visitCode();
      mv.visitLdcInsn(mutant.id);
      mv.visitMethodInsn(Opcodes.INVOKESTATIC, SWITCH, "isOn", "(I)Z", false);
      mv.visitJumpInsn(Opcodes.IFEQ, off);
      mutant.writeReturn(mv);
      mv.visitLabel(off);
      if (hasFrames) {
        mv.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
        // A method that begins with a loop has a frame there, and two cannot share an instruction.
        mv.visitInsn(Opcodes.NOP);
      }
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      mv.visitMaxs(Math.max(maxStack, 2), maxLocals);
    }
  }
}
