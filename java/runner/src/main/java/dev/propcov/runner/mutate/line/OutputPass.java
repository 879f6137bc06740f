package dev.propcov.runner.mutate.line;

import dev.propcov.runner.bytecode.Instructions;
import dev.propcov.runner.bytecode.MethodRewriter.Declaration;
import dev.propcov.runner.weave.Body;
import dev.propcov.runner.weave.Loading;
import dev.propcov.runner.weave.Pass;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * The pass that shows {@link Outputs} what passes from the main code to the tests: at their calls
 * of it, at the start of their own methods, and in Mockito's mocks.
 */
final class OutputPass implements Pass {
  private static final String OUTPUTS = Type.getInternalName(Outputs.class);
  private static final String MOCKS = "org/mockito/internal/handler/MockHandlerImpl";
  private static final String TAKES_ONE = "(Ljava/lang/Object;)V";
  private static final String TAKES_TWO = "(Ljava/lang/Object;I)V";
  private static final int EXTRA_STACK = 4;

  /** By {@link Type#getSort}. */
  private static final String[] BOXES = {
    "Void", "Boolean", "Character", "Byte", "Short", "Integer", "Float", "Long", "Double"
  };

  private final Set<String> main;
  private final Set<String> bodies = new HashSet<>();

  OutputPass(Set<String> main, List<Body> bodies) {
    this.main = main;
    bodies.forEach(body -> this.bodies.add(body.key()));
  }

  @Override
  public @Nullable Change changeOf(Loading type) {
    if (type.name.equals(MOCKS)) {
      return (method, next) -> method.name.equals("handle") ? new Mocking(next) : next;
    }
    // Mocks and proxies are defined as if they were the project's.
    boolean isGenerated = type.name.contains("$MockitoMock$") || type.name.contains("$$");
    if (!type.isInProject || isGenerated || main.contains(type.name)) {
      return null;
    }
    Relays relays = new Relays(type.name, type.isInterface());
    Map<String, Integer> captures = new HashMap<>();
    return (method, next) ->
        method.name.equals("<clinit>")
            ? next
            : new InTest(next, type.name, method, relays, captures);
  }

  private static String simple(String internalName) {
    return internalName.substring(internalName.lastIndexOf('/') + 1).replace('$', '.');
  }

  private static void box(MethodVisitor code, Type type) {
    if (type.getSort() < BOXES.length) {
      Type box = Type.getObjectType("java/lang/" + BOXES[type.getSort()]);
      String descriptor = Type.getMethodDescriptor(box, type);
      code.visitMethodInsn(
          Opcodes.INVOKESTATIC, box.getInternalName(), "valueOf", descriptor, false);
    }
  }

  private static final class Mocking extends MethodVisitor {
    Mocking(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitCode() {
      mv.visitCode();
      mv.visitVarInsn(Opcodes.ALOAD, 1);
      mv.visitMethodInsn(Opcodes.INVOKESTATIC, OUTPUTS, "mocked", TAKES_ONE, false);
    }
  }

  private final class InTest extends Instructions {
    private final String owner;
    private final Declaration method;
    private final Relays relays;

    /** For each object that awaits its constructor, whether the code keeps it on the stack. */
    private final Deque<Boolean> unfinished = new ArrayDeque<>();

    /** By the method of each lambda that the class has made so far, how many values it captures. */
    private final Map<String, Integer> captures;

    private int lastOpcode;
    private int line;

    InTest(
        MethodVisitor next,
        String owner,
        Declaration method,
        Relays relays,
        Map<String, Integer> captures) {
      super(next);
      this.captures = captures;
      this.owner = owner;
      this.method = method;
      this.relays = relays;
    }

    @Override
    protected void before(int opcode) {
      if (lastOpcode == Opcodes.NEW) {
        unfinished.push(opcode == Opcodes.DUP);
      }
      lastOpcode = opcode;
    }

    @Override
    public void visitLineNumber(int number, Label start) {
      line = number;
      mv.visitLineNumber(number, start);
    }

    /** A method with a result answers a question, and how often it is asked is a private matter. */
    @Override
    public void visitCode() {
      mv.visitCode();
      boolean isStatic = (method.access & Opcodes.ACC_STATIC) != 0;
      if (bodies.contains(owner + "." + method.name + method.descriptor)) {
        if (!isStatic) {
          mv.visitVarInsn(Opcodes.ALOAD, 0);
          mv.visitMethodInsn(Opcodes.INVOKESTATIC, OUTPUTS, "runsOn", TAKES_ONE, false);
        }
      } else if (method.descriptor.endsWith(")V") && !method.name.equals("<init>")) {
        boolean isLambda = method.name.contains("lambda$");
        String name = isLambda ? "the test's lambda" : simple(owner) + "." + method.name + "(...)";
        mv.visitLdcInsn(name);
        mv.visitLdcInsn(owner + method.name);
        String takes = "(Ljava/lang/String;Ljava/lang/String;)V";
        mv.visitMethodInsn(Opcodes.INVOKESTATIC, OUTPUTS, "calledBack", takes, false);
        int slot = isStatic ? 0 : 1;
        int captured = isLambda ? captures.getOrDefault(method.name, 0) - slot : 0;
        for (Type type : Type.getArgumentTypes(method.descriptor)) {
          if (captured-- <= 0) {
            mv.visitVarInsn(type.getOpcode(Opcodes.ILOAD), slot);
            box(mv, type);
            mv.visitMethodInsn(Opcodes.INVOKESTATIC, OUTPUTS, "argument", TAKES_ONE, false);
          }
          slot += type.getSize();
        }
      }
    }

    @Override
    public void visitMethodInsn(
        int opcode, String callee, String name, String descriptor, boolean isInterface) {
      before(opcode);
      String arguments = descriptor.startsWith("()") ? "()" : "(...)";
      if (opcode != Opcodes.INVOKESPECIAL && main.contains(callee)) {
        int site = Outputs.site(simple(callee) + "." + name + arguments, owner, line);
        Relays.Call call = new Relays.Call(opcode, callee, name, descriptor, isInterface);
        relays.replace(method, mv, call, relay -> watch(relay, call, site));
        return;
      }
      mv.visitMethodInsn(opcode, callee, name, descriptor, isInterface);
      boolean isKept = name.equals("<init>") && !unfinished.isEmpty() && unfinished.pop();
      if (isKept && main.contains(callee)) {
        mv.visitInsn(Opcodes.DUP);
        mv.visitLdcInsn(Outputs.site("new " + simple(callee) + arguments, owner, line));
        mv.visitMethodInsn(Opcodes.INVOKESTATIC, OUTPUTS, "made", TAKES_TWO, false);
      }
    }

    @Override
    public void visitInvokeDynamicInsn(
        String name, String descriptor, Handle bootstrap, Object... arguments) {
      super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
      if (arguments.length > 1 && arguments[1] instanceof Handle) {
        captures.put(((Handle) arguments[1]).getName(), Type.getArgumentCount(descriptor));
      }
    }

    private void watch(Relays.Relay relay, Relays.Call call, int site) {
      MethodVisitor code = relay.code;
      Type result = Type.getReturnType(call.descriptor);
      Label start = new Label();
      Label end = new Label();
      Label handler = new Label();
      code.visitTryCatchBlock(start, end, handler, null);
      code.visitLdcInsn(site);
      code.visitMethodInsn(Opcodes.INVOKESTATIC, OUTPUTS, "enter", "(I)V", false);
      code.visitLabel(start);
      relay.call();
      code.visitLabel(end);
      boolean isCommand = result.getSize() == 0;
      if (isCommand) {
        code.visitInsn(Opcodes.ACONST_NULL);
      } else {
        code.visitInsn(result.getSize() == 2 ? Opcodes.DUP2 : Opcodes.DUP);
        // Of an ordering, a caller may rely only on the sign.
        if (call.name.startsWith("compare") && result.getSort() == Type.INT) {
          code.visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/Integer", "signum", "(I)I", false);
        }
        box(code, result);
      }
      code.visitLdcInsn(site);
      code.visitMethodInsn(
          Opcodes.INVOKESTATIC, OUTPUTS, isCommand ? "ended" : "returned", TAKES_TWO, false);
      int receivers = call.opcode == Opcodes.INVOKESTATIC ? 0 : 1;
      for (int i = 0; i < relay.parameters.size(); i++) {
        boolean mayChange = isCommand || (i < receivers && relay.parameters.size() > 1);
        if (mayChange && relay.parameters.get(i).getSort() >= Type.ARRAY) {
          relay.load(i);
          code.visitLdcInsn(i + 1 - receivers);
          code.visitMethodInsn(Opcodes.INVOKESTATIC, OUTPUTS, "left", TAKES_TWO, false);
        }
      }
      code.visitInsn(result.getOpcode(Opcodes.IRETURN));
      code.visitLabel(handler);
      if (method.hasFrames) {
        code.visitFrame(Opcodes.F_SAME1, 0, null, 1, new Object[] {"java/lang/Throwable"});
      }
      code.visitInsn(Opcodes.DUP);
      code.visitLdcInsn(site);
      code.visitMethodInsn(Opcodes.INVOKESTATIC, OUTPUTS, "ended", TAKES_TWO, false);
      code.visitInsn(Opcodes.ATHROW);
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      mv.visitMaxs(maxStack + EXTRA_STACK, maxLocals);
    }
  }
}
