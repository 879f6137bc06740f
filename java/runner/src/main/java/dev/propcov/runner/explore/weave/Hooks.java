package dev.propcov.runner.explore.weave;

import dev.propcov.runner.bytecode.MethodRewriter.Declaration;
import dev.propcov.runner.explore.framework.Members;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * The frameworks' methods that a search takes part in. A hook is a public static method that is
 * named as text, since its class loads only where its framework is present.
 */
final class Hooks {
  private static final String EXPLORE = "dev/propcov/runner/explore/";
  private static final String JQWIK = EXPLORE + "framework/JqwikGenerators";
  static final String QUICKCHECK = EXPLORE + "framework/QuickcheckGenerators";
  private static final String OBJECT = "Ljava/lang/Object;";

  private static final class Hook {
    final Pattern classes;
    final String method;
    final String owner;
    final String name;

    /**
     * If true, it is called in the method's place, with the receiver and the arguments. Otherwise
     * it gets the result before those, and returns the one to use.
     */
    final boolean takesOver;

    Hook(String classes, String method, String owner, String name, boolean takesOver) {
      this.classes = Pattern.compile(classes);
      this.method = method;
      this.owner = owner;
      this.name = name;
      this.takesOver = takesOver;
    }
  }

  private static final List<Hook> ALL = new ArrayList<>();

  static {
    String engine = "net/jqwik/engine/";
    String randomized = engine + "properties/arbitraries/randomized/";
    String decorator = "net/jqwik/api/arbitraries/ArbitraryDecorator";
    String quickcheck = "com/pholser/junit/quickcheck/";
    takeOver(engine + "execution/CheckedProperty", "check", "aroundProperty");
    takeOver(engine + "execution/lifecycle/AroundTryLifecycle", "execute", "aroundTry");
    takeOver(quickcheck + "runner/PropertyStatement", "evaluate", "aroundProperty");
    takeOver(quickcheck + "runner/PropertyVerifier", "verify", "aroundTry");
    ALL.add(
        new Hook(
            randomized + "BiasedRandomDistribution", "createGenerator(", JQWIK, "onDemand", true));
    after(engine + "SourceOfRandomness", "newRandom(J", JQWIK, "newRandom");
    after(engine + "SourceOfRandomness", "current(", JQWIK, "currentRandom");
    after(randomized + "RandomIntegralGenerators", "bigIntegers(", JQWIK, "integers");
    after(randomized + "RandomGenerators", "container(", JQWIK, "container");
    after(
        engine + "properties/\\w+/Default\\w+Arbitrary|" + decorator,
        "generator(I)",
        JQWIK,
        "generator");
    after(
        engine + "properties/arbitraries/(TypedCloneable|AbstractArbitraryBase)|" + decorator,
        "typedClone(",
        EXPLORE + "framework/Calls",
        "cloned");
    after(
        quickcheck + "internal/generator/PropertyParameterGenerationContext",
        "<init>",
        QUICKCHECK,
        "parameter");
  }

  private final List<Hook> hooks = new ArrayList<>();
  private final boolean assumes;

  /** Those of one class. */
  Hooks(String className) {
    assumes = Refusals.CLASSES.contains(className);
    if (className.startsWith("net/jqwik/") || className.startsWith("com/pholser/")) {
      ALL.stream().filter(hook -> hook.classes.matcher(className).matches()).forEach(hooks::add);
    }
  }

  private static void takeOver(String classes, String method, String hook) {
    ALL.add(new Hook(classes, method + "(", EXPLORE + "Explorer", hook, true));
  }

  private static void after(String classes, String method, String owner, String hook) {
    ALL.add(new Hook(classes, method, owner, hook, false));
  }

  boolean isEmpty() {
    return hooks.isEmpty() && !assumes;
  }

  /** Declares the method, and returns what is to get its code. */
  MethodVisitor write(Declaration method) {
    MethodVisitor code = method.write();
    for (Hook hook : hooks) {
      if (!(method.name + method.descriptor).startsWith(hook.method)) {
        continue;
      }
      if (hook.takesOver) {
        code.visitCode();
        call(code, hook, method, "(");
        code.visitInsn(Type.getReturnType(method.descriptor).getOpcode(Opcodes.IRETURN));
        code.visitMaxs(6, Type.getArgumentsAndReturnSizes(method.descriptor) >> 2);
        code.visitEnd();
        return method.writeAs(method.access, method.name + Members.ORIGINAL);
      }
      return new MethodVisitor(Opcodes.ASM9, code) {
        @Override
        public void visitInsn(int opcode) {
          if (opcode == Opcodes.RETURN) {
            mv.visitInsn(Opcodes.ACONST_NULL);
          }
          if (opcode == Opcodes.RETURN || opcode == Opcodes.ARETURN) {
            call(mv, hook, method, "(" + OBJECT);
          }
          mv.visitInsn(opcode);
        }

        @Override
        public void visitMaxs(int maxStack, int maxLocals) {
          mv.visitMaxs(maxStack + 7, maxLocals);
        }
      };
    }
    return assumes && method.descriptor.endsWith(")V") ? new Refusals(code) : code;
  }

  /** Leaves the hook's result as the method's type. Of the primitives it knows int and long. */
  private static void call(MethodVisitor out, Hook hook, Declaration method, String start) {
    boolean isStatic = (method.access & Opcodes.ACC_STATIC) != 0;
    if (isStatic) {
      out.visitInsn(Opcodes.ACONST_NULL);
    } else {
      out.visitVarInsn(Opcodes.ALOAD, 0);
    }
    Type[] types = Type.getArgumentTypes(method.descriptor);
    out.visitLdcInsn(types.length);
    out.visitTypeInsn(Opcodes.ANEWARRAY, "java/lang/Object");
    int slot = isStatic ? 0 : 1;
    for (int i = 0; i < types.length; slot += types[i++].getSize()) {
      int sort = types[i].getSort();
      if (sort != Type.INT && sort != Type.LONG && sort < Type.ARRAY) {
        continue;
      }
      out.visitInsn(Opcodes.DUP);
      out.visitLdcInsn(i);
      out.visitVarInsn(types[i].getOpcode(Opcodes.ILOAD), slot);
      if (sort < Type.ARRAY) {
        String box = sort == Type.INT ? "java/lang/Integer" : "java/lang/Long";
        out.visitMethodInsn(
            Opcodes.INVOKESTATIC, box, "valueOf", "(" + types[i] + ")L" + box + ";", false);
      }
      out.visitInsn(Opcodes.AASTORE);
    }
    out.visitMethodInsn(
        Opcodes.INVOKESTATIC,
        hook.owner,
        hook.name,
        start + OBJECT + "[" + OBJECT + ")" + OBJECT,
        false);
    Type result = Type.getReturnType(method.descriptor);
    if (result.getSort() == Type.VOID) {
      out.visitInsn(Opcodes.POP);
    } else {
      out.visitTypeInsn(Opcodes.CHECKCAST, result.getInternalName());
    }
  }
}
