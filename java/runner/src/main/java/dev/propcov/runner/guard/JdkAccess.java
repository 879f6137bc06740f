package dev.propcov.runner.guard;

import dev.propcov.runner.bytecode.JavaBase;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * The way between the JDK and the guard: a class in {@code java.lang} that holds the hook, and that
 * opens the JDK's private members. No package is opened to the tests.
 */
final class JdkAccess {
  private static final String NAME = "java/lang/$PropCovGuard";
  private static final String HOOK = "java/util/function/ObjIntConsumer";
  private static final String MEMBER = "java/lang/reflect/AccessibleObject";

  private final Class<?> bridge;
  private final Map<String, Field> fields = new ConcurrentHashMap<>();

  JdkAccess(Instrumentation instrumentation) throws ReflectiveOperationException, IOException {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    int shared = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC;
    writer.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC, NAME, null, "java/lang/Object", null);
    writer.visitField(shared, "hook", "L" + HOOK + ";", null, null);
    MethodVisitor open = writer.visitMethod(shared, "open", "(L" + MEMBER + ";)V", null, null);
    open.visitVarInsn(Opcodes.ALOAD, 0);
    open.visitInsn(Opcodes.ICONST_1);
    open.visitMethodInsn(Opcodes.INVOKEVIRTUAL, MEMBER, "setAccessible", "(Z)V", false);
    open.visitInsn(Opcodes.RETURN);
    open.visitMaxs(0, 0);
    bridge = JavaBase.define(NAME, writer.toByteArray(), instrumentation);
  }

  /** The hook gets what a checkpoint hands over, and the checkpoint's ordinal. */
  void setHook(ObjIntConsumer<Object> hook) throws ReflectiveOperationException {
    bridge.getField("hook").set(null, hook);
  }

  /** Writes a call of the hook, which takes the object on top of the stack. */
  @SuppressWarnings("EnumOrdinal") // The number is read back in this JVM alone.
  static void call(MethodVisitor out, Checkpoint checkpoint) {
    out.visitFieldInsn(Opcodes.GETSTATIC, NAME, "hook", "L" + HOOK + ";");
    out.visitInsn(Opcodes.SWAP);
    out.visitIntInsn(Opcodes.SIPUSH, checkpoint.ordinal());
    out.visitMethodInsn(Opcodes.INVOKEINTERFACE, HOOK, "accept", "(Ljava/lang/Object;I)V", true);
  }

  Method method(String owner, String name, Class<?>... parameters)
      throws ReflectiveOperationException {
    return open(Class.forName(owner).getDeclaredMethod(name, parameters));
  }

  /** Reads a field that a class of the JDK declares, whatever a subclass or a mock makes of it. */
  @Nullable Object read(Object object, String name) throws ReflectiveOperationException {
    return field(object.getClass(), name).get(object);
  }

  Field field(Class<?> type, String name) throws ReflectiveOperationException {
    while (type.getClassLoader() != null) {
      type = type.getSuperclass();
    }
    String key = type.getName().concat(name);
    Field field = fields.get(key);
    for (Class<?> each = type; field == null && each != null; each = each.getSuperclass()) {
      for (Field declared : each.getDeclaredFields()) {
        if (declared.getName().equals(name)) {
          field = open(declared);
          fields.put(key, field);
        }
      }
    }
    if (field == null) {
      throw new NoSuchFieldException(type.getName() + "." + name);
    }
    return field;
  }

  private <T extends AccessibleObject> T open(T member) throws ReflectiveOperationException {
    bridge.getMethod("open", AccessibleObject.class).invoke(null, member);
    return member;
  }
}
