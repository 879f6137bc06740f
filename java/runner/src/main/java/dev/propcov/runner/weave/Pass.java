package dev.propcov.runner.weave;

import dev.propcov.runner.bytecode.MethodRewriter.Declaration;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;

/**
 * One kind of change to classes. The {@link Weaver} runs any list of passes in one reading of a
 * class. A pass keeps frames and sizes right by itself.
 */
public interface Pass {
  /** Null if it leaves the class alone. */
  @Nullable Change changeOf(Loading type);

  /** What a pass does to one class. */
  interface Change {
    /** Returns what is to get the method's code, and to pass it on to {@code next}. */
    MethodVisitor apply(Declaration method, MethodVisitor next);

    /** {@code descriptor} tells a field from a method. */
    default int accessOf(String member, String descriptor, int access) {
      return access;
    }

    /** Called once the whole class has been changed. */
    default void end() {}
  }
}
