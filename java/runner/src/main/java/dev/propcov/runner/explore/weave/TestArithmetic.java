package dev.propcov.runner.explore.weave;

import dev.propcov.runner.explore.watch.Overflows;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Puts calls of {@link Overflows} in the place of a test method's whole-number arithmetic. */
final class TestArithmetic extends MethodVisitor {
  /** By opcode: the name and descriptor of what stands in, but for its last parameter. */
  private static final Map<Integer, String> STAND_INS = new HashMap<>();

  static {
    STAND_INS.put(Opcodes.IADD, "add(II)I");
    STAND_INS.put(Opcodes.ISUB, "subtract(II)I");
    STAND_INS.put(Opcodes.IMUL, "multiply(II)I");
    STAND_INS.put(Opcodes.INEG, "negate(I)I");
    STAND_INS.put(Opcodes.LADD, "add(JJ)J");
    STAND_INS.put(Opcodes.LSUB, "subtract(JJ)J");
    STAND_INS.put(Opcodes.LMUL, "multiply(JJ)J");
    STAND_INS.put(Opcodes.LNEG, "negate(J)J");
    STAND_INS.put(Opcodes.L2I, "toInt(J)I");
    STAND_INS.put(Opcodes.I2S, "toShort(I)I");
    STAND_INS.put(Opcodes.I2C, "toChar(I)I");
    STAND_INS.put(Opcodes.I2B, "toByte(I)I");
  }

  private final String owner;
  private int line;

  TestArithmetic(MethodVisitor next, String owner) {
    super(Opcodes.ASM9, next);
    this.owner = owner.replace('/', '.');
  }

  @Override
  public void visitLineNumber(int number, Label start) {
    line = number;
    mv.visitLineNumber(number, start);
  }

  @Override
  public void visitInsn(int opcode) {
    String standIn = STAND_INS.get(opcode);
    if (standIn == null) {
      mv.visitInsn(opcode);
    } else {
      call(standIn.substring(0, standIn.indexOf('(')), standIn.substring(standIn.indexOf('(')));
    }
  }

  @Override
  public void visitMethodInsn(
      int opcode, String callee, String name, String descriptor, boolean isInterface) {
    boolean isWhole = descriptor.equals("(I)I") || descriptor.equals("(J)J");
    if (callee.equals("java/lang/Math") && name.equals("abs") && isWhole) {
      call(name, descriptor);
    } else {
      mv.visitMethodInsn(opcode, callee, name, descriptor, isInterface);
    }
  }

  private void call(String name, String descriptor) {
    mv.visitLdcInsn(owner + ":" + line);
    String withPlace = descriptor.replace(")", "Ljava/lang/String;)");
    mv.visitMethodInsn(
        Opcodes.INVOKESTATIC, Type.getInternalName(Overflows.class), name, withPlace, false);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    mv.visitMaxs(maxStack + 1, maxLocals);
  }
}
