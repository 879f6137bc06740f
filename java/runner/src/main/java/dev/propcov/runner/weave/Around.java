package dev.propcov.runner.weave;

import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Brackets a method with two public static methods of any class, which take and return nothing. */
final class Around extends Bracket {
  private final String owner;
  private final String enter;
  private final String exit;

  Around(MethodVisitor next, boolean hasFrames, Class<?> owner, String enter, String exit) {
    super(next, hasFrames);
    this.owner = Type.getInternalName(owner);
    this.enter = enter;
    this.exit = exit;
  }

  @Override
  void enter() {
    mv.visitMethodInsn(Opcodes.INVOKESTATIC, owner, enter, "()V", false);
  }

  @Override
  void exit(boolean throwing) {
    mv.visitMethodInsn(Opcodes.INVOKESTATIC, owner, exit, "()V", false);
  }
}
