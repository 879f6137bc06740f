package dev.propcov.runner.matrix;

import dev.propcov.runner.bytecode.JavaBase;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.function.BiConsumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/**
 * The one class that woven code refers to. It is defined in {@code java.lang}, which every class
 * loader and module sees, however isolated, and it holds only fields of the JDK's own types.
 */
public final class Bridge {
  static final String NAME = "java/lang/$PropCov";
  static final String HOOK = "hook";
  static final String HOOK_TYPE = "java/util/function/BiConsumer";

  /** Probes lie in pages that never move, each in a field of its own. */
  static final int PAGES = 1024;

  private final Class<?> type;

  Bridge(Instrumentation instrumentation) throws ReflectiveOperationException, IOException {
    ClassWriter writer = new ClassWriter(0);
    int shared = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC;
    writer.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC, NAME, null, "java/lang/Object", null);
    writer.visitField(shared, HOOK, "L" + HOOK_TYPE + ";", null, null);
    for (int page = 0; page < PAGES; page++) {
      writer.visitField(shared, page(page), "[Z", null, null);
    }
    type = JavaBase.define(NAME, writer.toByteArray(), instrumentation);
  }

  static String page(int number) {
    return "page".concat(Integer.toString(number));
  }

  void setPage(int number, boolean[] probes) throws ReflectiveOperationException {
    type.getField(page(number)).set(null, probes);
  }

  void setHook(BiConsumer<String, Object[]> hook) throws ReflectiveOperationException {
    type.getField(HOOK).set(null, hook);
  }
}
