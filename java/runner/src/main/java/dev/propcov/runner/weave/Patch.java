package dev.propcov.runner.weave;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * A change inside one class of a framework, for where it has no setting. Class names have slashes,
 * and a hook is a public static method of ours. A name that ends in {@code *} stands for all that
 * start so.
 */
public final class Patch {
  /** Writes what takes the place of a call. */
  private interface Rewrite {
    void write(MethodVisitor out, Runnable call, String descriptor);
  }

  private static final String OBJECT = "Ljava/lang/Object;";

  private final String inClass;
  private final UnaryOperator<MethodVisitor> change;
  private final @Nullable String synchronizes;
  private @Nullable String onlyIn;

  private Patch(
      String inClass, UnaryOperator<MethodVisitor> change, @Nullable String synchronizes) {
    this.inClass = inClass;
    this.change = change;
    this.synchronizes = synchronizes;
  }

  /**
   * Passes the result of a call through a hook, which may replace it.
   *
   * @param method {@code <init>} stands for {@code new}, whose result is the new object
   * @param hook takes and returns the type of the result
   */
  public Patch(String inClass, String owner, String method, Class<?> hookOwner, String hook) {
    this(
        inClass,
        atCalls(
            owner,
            method,
            (out, call, descriptor) -> {
              call.run();
              Type result =
                  method.equals("<init>")
                      ? Type.getObjectType(owner)
                      : Type.getReturnType(descriptor);
              callHook(out, hookOwner, hook, Type.getMethodDescriptor(result, result));
            }),
        null);
  }

  /** The same for a result whose class we cannot name. The hook takes and returns an object. */
  public static Patch ofObject(
      String inClass, String owner, String method, Class<?> hookOwner, String hook) {
    Rewrite rewrite =
        (out, call, descriptor) -> {
          call.run();
          callHook(out, hookOwner, hook, "(" + OBJECT + ")" + OBJECT);
          out.visitTypeInsn(Opcodes.CHECKCAST, Type.getReturnType(descriptor).getInternalName());
        };
    return new Patch(inClass, atCalls(owner, method, rewrite), null);
  }

  /** Calls a hook, which takes and returns nothing, ahead of a call. */
  public static Patch before(
      String inClass, String owner, String method, Class<?> hookOwner, String hook) {
    Rewrite rewrite =
        (out, call, descriptor) -> {
          callHook(out, hookOwner, hook, "()V");
          call.run();
        };
    return new Patch(inClass, atCalls(owner, method, rewrite), null);
  }

  /** Calls a hook in the place of an instance method. It takes the receiver and the arguments. */
  public static Patch instead(
      String inClass, String owner, String method, Class<?> hookOwner, String hook) {
    Rewrite rewrite =
        (out, call, descriptor) ->
            callHook(out, hookOwner, hook, "(L" + owner + ";" + descriptor.substring(1));
    return new Patch(inClass, atCalls(owner, method, rewrite), null);
  }

  /**
   * Gives a hook the first two arguments of an instance method. They and both results are objects.
   * If the hook's result is not null, the method returns it at once.
   */
  public static Patch atEntry(String inClass, String method, Class<?> hookOwner, String hook) {
    UnaryOperator<MethodVisitor> change =
        next ->
            new MethodVisitor(Opcodes.ASM9, next) {
              @Override
              public void visitCode() {
                Label goesOn = new Label();
                next.visitCode();
                next.visitVarInsn(Opcodes.ALOAD, 1);
                next.visitVarInsn(Opcodes.ALOAD, 2);
                callHook(next, hookOwner, hook, "(" + OBJECT + OBJECT + ")" + OBJECT);
                next.visitInsn(Opcodes.DUP);
                next.visitJumpInsn(Opcodes.IFNULL, goesOn);
                next.visitInsn(Opcodes.ARETURN);
                next.visitLabel(goesOn);
                next.visitFrame(Opcodes.F_SAME1, 0, null, 1, new Object[] {"java/lang/Object"});
                next.visitInsn(Opcodes.POP);
              }

              @Override
              public void visitMaxs(int stack, int locals) {
                next.visitMaxs(Math.max(stack, 2), locals);
              }
            };
    Patch patch = new Patch(inClass, change, null);
    patch.onlyIn = method;
    return patch;
  }

  /** Makes a method of the class synchronized. */
  public static Patch synchronizing(String inClass, String method) {
    return new Patch(inClass, UnaryOperator.identity(), method);
  }

  private static void callHook(MethodVisitor out, Class<?> owner, String hook, String descriptor) {
    out.visitMethodInsn(Opcodes.INVOKESTATIC, Type.getInternalName(owner), hook, descriptor, false);
  }

  private static UnaryOperator<MethodVisitor> atCalls(
      String owner, String method, Rewrite rewrite) {
    return next ->
        new MethodVisitor(Opcodes.ASM9, next) {
          @Override
          public void visitMethodInsn(
              int opcode, String called, String name, String descriptor, boolean isInterface) {
            Runnable call =
                () -> next.visitMethodInsn(opcode, called, name, descriptor, isInterface);
            if (called.equals(owner) && name.equals(method)) {
              rewrite.write(next, call, descriptor);
            } else {
              call.run();
            }
          }
        };
  }

  boolean isIn(String className) {
    return inClass.endsWith("*")
        ? className.regionMatches(0, inClass, 0, inClass.length() - 1)
        : className.equals(inClass);
  }

  int applyTo(int access, String method) {
    return method.equals(synchronizes) ? access | Opcodes.ACC_SYNCHRONIZED : access;
  }

  MethodVisitor applyTo(MethodVisitor next, String method, String descriptor) {
    boolean fits = onlyIn == null || (method.equals(onlyIn) && descriptor.endsWith(")" + OBJECT));
    return fits ? change.apply(next) : next;
  }
}
