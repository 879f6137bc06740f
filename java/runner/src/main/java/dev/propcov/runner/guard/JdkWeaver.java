package dev.propcov.runner.guard;

import dev.propcov.runner.bytecode.Arguments;
import dev.propcov.runner.bytecode.MethodRewriter;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Puts a call of the guard into the JDK's classes at each {@link Checkpoint}. It adds no member,
 * local or jump, so it also fits the classes that the JVM has already loaded.
 */
final class JdkWeaver implements ClassFileTransformer {
  private static final Checkpoint[] ALL = Checkpoint.values();

  /** The hook, an array twice, an index and a wide value. */
  private static final int EXTRA_STACK = 6;

  final boolean isJava8 = System.getProperty("java.specification.version").equals("1.8");

  /** The methods that have a hook: internal class name, a dot, name and descriptor. */
  final Set<String> hooked = ConcurrentHashMap.newKeySet();

  /** The JVM drops what a transformer throws. */
  volatile @Nullable Throwable fault;

  void install(Instrumentation instrumentation) throws UnmodifiableClassException {
    // Loads what `transform` needs, since it is called for those classes too.
    checkpointsIn("java/io/File");
    instrumentation.addTransformer(this, true);
    List<Class<?>> loaded = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (type.getClassLoader() == null
          && !checkpointsIn(type.getName().replace('.', '/')).isEmpty()
          && instrumentation.isModifiableClass(type)
          && !type.isInterface()) {
        loaded.add(type);
      }
    }
    instrumentation.retransformClasses(loaded.toArray(new Class<?>[0]));
  }

  private List<Checkpoint> checkpointsIn(String className) {
    List<Checkpoint> found = new ArrayList<>();
    for (Checkpoint checkpoint : ALL) {
      if (checkpoint.isIn(className, isJava8)) {
        found.add(checkpoint);
      }
    }
    return found;
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] original) {
    if (loader != null || name == null) {
      return null;
    }
    try {
      List<Checkpoint> checkpoints = checkpointsIn(name);
      return checkpoints.isEmpty() ? null : weave(name, original, checkpoints);
    } catch (RuntimeException | LinkageError e) {
      fault = e;
      return null;
    }
  }

  private byte[] weave(String owner, byte[] original, List<Checkpoint> checkpoints) {
    return new MethodRewriter() {
      @Override
      protected MethodVisitor rewrite(Declaration method) {
        for (Checkpoint checkpoint : checkpoints) {
          if (checkpoint.isIn(method)) {
            return new Hook(owner, method, checkpoint);
          }
        }
        return method.write();
      }
    }.applyTo(original);
  }

  private final class Hook extends MethodVisitor {
    private final String owner;
    private final MethodRewriter.Declaration method;
    private final Checkpoint checkpoint;

    Hook(String owner, MethodRewriter.Declaration method, Checkpoint checkpoint) {
      super(Opcodes.ASM9, method.write());
      this.owner = owner;
      this.method = method;
      this.checkpoint = checkpoint;
    }

    @Override
    public void visitCode() {
      mv.visitCode();
      if (checkpoint != Checkpoint.FILE_CREATE) {
        Arguments.push(mv, method.access, method.name, method.descriptor);
        callGuard();
      }
    }

    @Override
    public void visitMethodInsn(
        int opcode, String callee, String name, String descriptor, boolean isInterface) {
      if (checkpoint == Checkpoint.FILE_CREATE && name.equals(Checkpoint.CREATING)) {
        mv.visitInsn(Opcodes.DUP);
        callGuard();
      }
      mv.visitMethodInsn(opcode, callee, name, descriptor, isInterface);
    }

    private void callGuard() {
      JdkAccess.call(mv, checkpoint);
      hooked.add(owner.concat(".").concat(method.name).concat(method.descriptor));
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      mv.visitMaxs(maxStack + EXTRA_STACK, maxLocals);
    }
  }
}
