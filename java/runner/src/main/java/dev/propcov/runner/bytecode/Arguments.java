package dev.propcov.runner.bytecode;

import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Writes the code that hands a method's arguments to a hook. */
public final class Arguments {
  /** By {@link Type#getSort}. */
  private static final String[] BOXES = {
    "Void", "Boolean", "Character", "Byte", "Short", "Integer", "Float", "Long", "Double"
  };

  private Arguments() {}

  /**
   * Pushes an array of the receiver and then the arguments. A static method or a constructor has
   * null for its receiver. It needs five slots of the stack.
   */
  public static void push(MethodVisitor out, int access, String name, String descriptor) {
    boolean isStatic = (access & Opcodes.ACC_STATIC) != 0;
    Type[] types = Type.getArgumentTypes(descriptor);
    out.visitIntInsn(Opcodes.SIPUSH, types.length + 1);
    out.visitTypeInsn(Opcodes.ANEWARRAY, "java/lang/Object");
    if (!isStatic && !name.equals("<init>")) {
      store(out, 0, 0, Type.getObjectType("java/lang/Object"));
    }
    int slot = isStatic ? 0 : 1;
    for (int i = 0; i < types.length; slot += types[i++].getSize()) {
      store(out, i + 1, slot, types[i]);
    }
  }

  private static void store(MethodVisitor out, int index, int slot, Type type) {
    out.visitInsn(Opcodes.DUP);
    out.visitIntInsn(Opcodes.SIPUSH, index);
    out.visitVarInsn(type.getOpcode(Opcodes.ILOAD), slot);
    if (type.getSort() < BOXES.length) {
      Type box = Type.getObjectType("java/lang/".concat(BOXES[type.getSort()]));
      String descriptor = Type.getMethodDescriptor(box, type);
      out.visitMethodInsn(
          Opcodes.INVOKESTATIC, box.getInternalName(), "valueOf", descriptor, false);
    }
    out.visitInsn(Opcodes.AASTORE);
  }
}
