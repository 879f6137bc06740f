package dev.propcov.runner.weave;

import dev.propcov.runner.bytecode.MethodRewriter.Declaration;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** A patch of each call that a class makes of one method. */
public final class CallPatch extends Patch {
  private enum Kind {
    RESULT,
    OBJECT_RESULT,
    BEFORE,
    INSTEAD
  }

  private final Kind kind;
  private final String owner;
  private final String method;
  private final Class<?> hookOwner;
  private final String hook;

  private CallPatch(
      Kind kind, String inClass, String owner, String method, Class<?> hookOwner, String hook) {
    super(inClass, "call of " + method);
    this.kind = kind;
    this.owner = owner;
    this.method = method;
    this.hookOwner = hookOwner;
    this.hook = hook;
  }

  /**
   * Passes the call's result through a hook, which may replace it.
   *
   * @param method {@code <init>} stands for {@code new}, whose result is the new object
   * @param hook takes and returns the type of the result
   */
  public static Patch ofResult(
      String inClass, String owner, String method, Class<?> hookOwner, String hook) {
    return new CallPatch(Kind.RESULT, inClass, owner, method, hookOwner, hook);
  }

  /** The same for a result whose class we cannot name. The hook takes and returns an object. */
  public static Patch ofObject(
      String inClass, String owner, String method, Class<?> hookOwner, String hook) {
    return new CallPatch(Kind.OBJECT_RESULT, inClass, owner, method, hookOwner, hook);
  }

  /** Calls a hook, which takes and returns nothing, ahead of the call. */
  public static Patch before(
      String inClass, String owner, String method, Class<?> hookOwner, String hook) {
    return new CallPatch(Kind.BEFORE, inClass, owner, method, hookOwner, hook);
  }

  /** Calls a hook in the place of an instance method. It takes the receiver and the arguments. */
  public static Patch instead(
      String inClass, String owner, String method, Class<?> hookOwner, String hook) {
    return new CallPatch(Kind.INSTEAD, inClass, owner, method, hookOwner, hook);
  }

  @Override
  MethodVisitor apply(Declaration declaration, MethodVisitor next, Runnable fits) {
    return new MethodVisitor(Opcodes.ASM9, next) {
      @Override
      public void visitMethodInsn(
          int opcode, String called, String name, String descriptor, boolean isInterface) {
        if (!called.equals(owner) || !name.equals(method)) {
          next.visitMethodInsn(opcode, called, name, descriptor, isInterface);
          return;
        }
        fits.run();
        if (kind == Kind.INSTEAD) {
          callHook(next, hookOwner, hook, "(L" + owner + ";" + descriptor.substring(1));
          return;
        }
        if (kind == Kind.BEFORE) {
          callHook(next, hookOwner, hook, "()V");
        }
        next.visitMethodInsn(opcode, called, name, descriptor, isInterface);
        Type result =
            name.equals("<init>") ? Type.getObjectType(owner) : Type.getReturnType(descriptor);
        if (kind == Kind.RESULT) {
          callHook(next, hookOwner, hook, Type.getMethodDescriptor(result, result));
        } else if (kind == Kind.OBJECT_RESULT) {
          callHook(next, hookOwner, hook, "(" + OBJECT + ")" + OBJECT);
          next.visitTypeInsn(Opcodes.CHECKCAST, result.getInternalName());
        }
      }
    };
  }
}
