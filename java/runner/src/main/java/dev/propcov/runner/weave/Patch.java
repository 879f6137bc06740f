package dev.propcov.runner.weave;

import dev.propcov.runner.bytecode.MethodRewriter.Declaration;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * A change inside a class of a framework, for where it has no setting. {@link CallPatch} and {@link
 * MemberPatch} make them. Class names have slashes, and a hook is a public static method of ours.
 */
public abstract class Patch {
  static final String OBJECT = "Ljava/lang/Object;";

  /** A star stands for any text. */
  final String inClass;

  /** What it looks for in the class, for the message that says so if that is not there. */
  final String target;

  private final String[] pieces;
  private boolean isOptional;

  Patch(String inClass, String target) {
    this.inClass = inClass;
    this.target = target;
    pieces = inClass.split("\\*", -1);
    isOptional = pieces.length > 1;
  }

  /** For what only some of the supported versions have, and the others do not need. */
  public final Patch optional() {
    isOptional = true;
    return this;
  }

  final boolean isOptional() {
    return isOptional;
  }

  final boolean isFor(String className) {
    if (pieces.length == 1 || !className.startsWith(pieces[0])) {
      return className.equals(inClass);
    }
    int at = pieces[0].length();
    for (int i = 1; i < pieces.length - 1 && at >= 0; i++) {
      at = className.indexOf(pieces[i], at);
    }
    return at >= 0 && className.endsWith(pieces[pieces.length - 1]);
  }

  /** It runs {@code fits} wherever it changes something. */
  MethodVisitor apply(Declaration method, MethodVisitor next, Runnable fits) {
    return next;
  }

  int accessOf(String member, String descriptor, int access, Runnable fits) {
    return access;
  }

  static void callHook(MethodVisitor out, Class<?> owner, String hook, String descriptor) {
    out.visitMethodInsn(Opcodes.INVOKESTATIC, Type.getInternalName(owner), hook, descriptor, false);
  }
}
