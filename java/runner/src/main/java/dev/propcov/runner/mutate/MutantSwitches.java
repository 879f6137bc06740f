package dev.propcov.runner.mutate;

import dev.propcov.runner.weave.Loading;
import dev.propcov.runner.weave.Pass;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * The pass that weaves all mutants in, each as {@code if (Switch.isOn(id)) return value;} before
 * the method's own code. It adds no member or local, so all frames hold.
 */
final class MutantSwitches implements Pass {
  private static final String SWITCH = Type.getInternalName(Switch.class);

  private final Map<String, List<Mutant>> byClass = new HashMap<>();

  MutantSwitches(Collection<Mutant> mutants) {
    mutants.forEach(
        mutant -> byClass.computeIfAbsent(mutant.owner, owner -> new ArrayList<>()).add(mutant));
  }

  @Override
  public @Nullable Change changeOf(Loading type) {
    List<Mutant> mutants = type.isInProject ? byClass.get(type.name) : null;
    if (mutants == null) {
      return null;
    }
    return (method, next) -> {
      for (Mutant mutant : mutants) {
        if (mutant.method.equals(method.name) && mutant.descriptor.equals(method.descriptor)) {
          next = new Switched(next, mutant, method.hasFrames);
        }
      }
      return next;
    };
  }

  private static final class Switched extends MethodVisitor {
    private final Mutant mutant;
    private final boolean hasFrames;

    Switched(MethodVisitor next, Mutant mutant, boolean hasFrames) {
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
