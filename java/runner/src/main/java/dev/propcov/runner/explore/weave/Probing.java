package dev.propcov.runner.explore.weave;

import com.eclipsesource.json.JsonValue;
import dev.propcov.runner.explore.watch.Switches;
import dev.propcov.runner.explore.watch.Watch;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Adds the calls of {@link Watch} to one method: at the probes that the core names by the ordinals
 * of their instructions, and at every comparison. It adds no local and no jump, so all frames hold.
 */
final class Probing extends MethodVisitor {
  private static final String WATCH = Type.getInternalName(Watch.class);

  /** Two operands again, and two numbers. */
  private static final int EXTRA_STACK = 4;

  private final Map<Integer, Integer> probes;
  private final Map<Integer, Integer> sites;

  /** Numbers the comparisons that the core did not. Null leaves those unwatched. */
  private final @Nullable AtomicInteger moreSites;

  private int ordinal = -1;

  /** That of the last instruction whose result says all that the jump after it could. */
  private int comparedAt = Integer.MIN_VALUE;

  Probing(MethodVisitor next, @Nullable JsonValue plan, @Nullable AtomicInteger moreSites) {
    super(Opcodes.ASM9, next);
    this.probes = byOrdinal(plan, "probes");
    this.sites = byOrdinal(plan, "sites");
    this.moreSites = moreSites;
  }

  private static Map<Integer, Integer> byOrdinal(@Nullable JsonValue plan, String key) {
    Map<Integer, Integer> ids = new HashMap<>();
    if (plan != null) {
      plan.asObject()
          .get(key)
          .asObject()
          .forEach(it -> ids.put(Integer.valueOf(it.getName()), it.getValue().asInt()));
    }
    return ids;
  }

  /** Comes before each instruction, and tells whether a comparison there is watched. */
  private boolean advance() {
    ordinal++;
    Integer probe = probes.get(ordinal);
    if (probe != null) {
      mv.visitLdcInsn(probe);
      mv.visitMethodInsn(Opcodes.INVOKESTATIC, WATCH, "probe", "(I)V", false);
    }
    return sites.containsKey(ordinal) || (moreSites != null && comparedAt != ordinal - 1);
  }

  private int site() {
    Integer given = sites.get(ordinal);
    return given != null ? given : moreSites != null ? moreSites.getAndIncrement() : 0;
  }

  private void report(String name, String descriptor) {
    mv.visitLdcInsn(site());
    mv.visitMethodInsn(Opcodes.INVOKESTATIC, WATCH, name, descriptor, false);
  }

  @Override
  public void visitInsn(int opcode) {
    if (!advance() || opcode < Opcodes.LCMP || opcode > Opcodes.DCMPG) {
      mv.visitInsn(opcode);
      return;
    }
    comparedAt = ordinal;
    if (opcode == Opcodes.LCMP) {
      report("longs", "(JJI)I");
    } else {
      boolean greater = opcode == Opcodes.FCMPG || opcode == Opcodes.DCMPG;
      boolean single = opcode == Opcodes.FCMPG || opcode == Opcodes.FCMPL;
      mv.visitInsn(greater ? Opcodes.ICONST_1 : Opcodes.ICONST_M1);
      report(single ? "floats" : "doubles", single ? "(FFII)I" : "(DDII)I");
    }
  }

  @Override
  public void visitJumpInsn(int opcode, Label label) {
    if (advance() && opcode != Opcodes.GOTO && opcode != Opcodes.JSR) {
      boolean hasTwo = opcode >= Opcodes.IF_ICMPEQ && opcode <= Opcodes.IF_ACMPNE;
      mv.visitInsn(hasTwo ? Opcodes.DUP2 : Opcodes.DUP);
      if (opcode < Opcodes.IF_ACMPEQ) {
        report(hasTwo ? "ints" : "value", hasTwo ? "(III)V" : "(II)V");
      } else {
        if (!hasTwo) {
          mv.visitInsn(Opcodes.ACONST_NULL);
        }
        report("same", "(Ljava/lang/Object;Ljava/lang/Object;I)V");
      }
    }
    mv.visitJumpInsn(opcode, label);
  }

  @Override
  public void visitTableSwitchInsn(int min, int max, Label otherwise, Label... labels) {
    reportSwitch(IntStream.rangeClosed(min, max).toArray());
    mv.visitTableSwitchInsn(min, max, otherwise, labels);
  }

  @Override
  public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] labels) {
    reportSwitch(keys);
    mv.visitLookupSwitchInsn(otherwise, keys, labels);
  }

  private void reportSwitch(int[] keys) {
    if (!advance()) {
      return;
    }
    mv.visitInsn(Opcodes.DUP);
    if (moreSites == null) {
      report("value", "(II)V");
    } else {
      mv.visitLdcInsn(site());
      mv.visitLdcInsn(Switches.add(keys, moreSites.getAndAdd(keys.length + 1)));
      mv.visitMethodInsn(Opcodes.INVOKESTATIC, WATCH, "choose", "(III)V", false);
    }
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    if (advance()) {
      if (owner.equals("java/lang/Long") && name.equals("compare")) {
        report("longs", "(JJI)I");
        return;
      }
      JdkTests.watch(mv, opcode == Opcodes.INVOKESTATIC, owner, name, descriptor, this::site);
    }
    boolean exits = owner.equals("java/lang/System") && name.equals("exit");
    mv.visitMethodInsn(opcode, exits ? WATCH : owner, name, descriptor, isInterface);
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    if (opcode == Opcodes.NEW) {
      // Frames name an unfinished object by the label of its `new`, so nothing may come between.
      mv.visitTypeInsn(opcode, type);
      advance();
    } else {
      advance();
      mv.visitTypeInsn(opcode, type);
    }
  }

  @Override
  public void visitIntInsn(int opcode, int operand) {
    advance();
    mv.visitIntInsn(opcode, operand);
  }

  @Override
  public void visitVarInsn(int opcode, int slot) {
    advance();
    mv.visitVarInsn(opcode, slot);
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    advance();
    mv.visitFieldInsn(opcode, owner, name, descriptor);
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle bootstrap, Object... arguments) {
    advance();
    mv.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
  }

  @Override
  public void visitLdcInsn(Object value) {
    advance();
    mv.visitLdcInsn(value);
  }

  @Override
  public void visitIincInsn(int slot, int increment) {
    advance();
    mv.visitIincInsn(slot, increment);
  }

  @Override
  public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
    advance();
    mv.visitMultiANewArrayInsn(descriptor, dimensions);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    mv.visitMaxs(maxStack + EXTRA_STACK, maxLocals);
  }
}
