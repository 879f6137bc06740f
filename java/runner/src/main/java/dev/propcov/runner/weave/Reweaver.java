package dev.propcov.runner.weave;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Gives the project's classes that one job has loaded the passes of the next job. */
public final class Reweaver implements Pass {
  /** By internal name, as they are on disk. */
  private final Map<String, byte[]> originals = new ConcurrentHashMap<>();

  /** As a pass of the first job, it changes nothing, and remembers each class. */
  @Override
  public @Nullable Change changeOf(Loading type) {
    if (type.isInProject) {
      originals.put(type.name, type.original);
    }
    return null;
  }

  /** It throws if the JVM refuses, and then no class has changed. */
  public void reweave(Set<String> names, Weaver weaver, Instrumentation instrumentation)
      throws UnmodifiableClassException {
    originals.keySet().retainAll(names);
    List<Class<?>> loaded = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (originals.containsKey(type.getName().replace('.', '/'))) {
        loaded.add(type);
      }
    }
    // It stays, since the JVM asks it again whenever Mockito redefines one of these classes.
    instrumentation.addTransformer(
        new ClassFileTransformer() {
          @Override
          public byte @Nullable [] transform(
              ClassLoader loader,
              @Nullable String name,
              @Nullable Class<?> redefined,
              @Nullable ProtectionDomain domain,
              byte[] present) {
            byte[] original = redefined == null || name == null ? null : originals.get(name);
            byte[] woven =
                original == null || name == null
                    ? null
                    : weaver.transform(loader, name, null, domain, original);
            return woven == null ? null : withMembersOf(present, woven);
          }
        },
        true);
    instrumentation.retransformClasses(loaded.toArray(new Class<?>[0]));
  }

  /** A loaded class can lose no member, so those that JaCoCo has added stay. */
  static byte[] withMembersOf(byte[] present, byte[] woven) {
    ClassWriter writer = new ClassWriter(0);
    Set<String> written = new HashSet<>();
    new ClassReader(woven).accept(new NewMembers(writer, writer, written), 0);
    new ClassReader(present).accept(new NewMembers(null, writer, written), 0);
    return writer.toByteArray();
  }

  /** Writes the members that are not written yet, and gives all else to {@code rest}. */
  private static final class NewMembers extends ClassVisitor {
    private final ClassWriter writer;
    private final Set<String> written;

    NewMembers(@Nullable ClassVisitor rest, ClassWriter writer, Set<String> written) {
      super(Opcodes.ASM9, rest);
      this.writer = writer;
      this.written = written;
    }

    @Override
    public @Nullable FieldVisitor visitField(
        int access,
        String name,
        String descriptor,
        @Nullable String signature,
        @Nullable Object value) {
      return written.add(name + ":" + descriptor)
          ? writer.visitField(access, name, descriptor, signature, value)
          : null;
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
        int access,
        String name,
        String descriptor,
        @Nullable String signature,
        String @Nullable [] exceptions) {
      return written.add(name + descriptor)
          ? writer.visitMethod(access, name, descriptor, signature, exceptions)
          : null;
    }
  }
}
