package dev.propcov.runner.record;

import dev.propcov.runner.bytecode.Instructions;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * The instructions of one method that can throw, read from the class file before JaCoCo changes it.
 * A {@code throw} is none, since JaCoCo's probe comes before it. Nor is an instruction that can
 * only fail to link or to allocate.
 */
final class ThrowSites {
  /** The verifier's work grows with a method's length times its handlers. */
  private static final int MOST_SITES = 1000;

  /** The method's position among those of its class that have code. */
  final int method;

  int instructions;

  /** Which of the method's {@linkplain #isCandidate candidates}, in their order, are sites. */
  final BitSet chosen = new BitSet();

  /** For each site, its position among all instructions. */
  int[] ordinals = new int[8];

  /** The number by which {@link Throws} knows the first site. The others follow. */
  int first;

  private ThrowSites(int method) {
    this.method = method;
  }

  /** By name and descriptor, for the methods that have any. */
  static Map<String, ThrowSites> of(byte[] original) {
    Map<String, ThrowSites> found = new HashMap<>();
    ClassVisitor methods =
        new ClassVisitor(Opcodes.ASM9) {
          private int count;

          @Override
          public @Nullable MethodVisitor visitMethod(
              int access,
              String name,
              String descriptor,
              @Nullable String signature,
              String @Nullable [] exceptions) {
            return (access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)) != 0
                ? null
                : new Finder(new ThrowSites(count++), access, name.concat(descriptor), found);
          }
        };
    new ClassReader(original).accept(methods, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    return found;
  }

  /** Whether some instructions with this opcode can throw. */
  static boolean isCandidate(int opcode) {
    return (opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD)
        || isArrayStore(opcode)
        || isDivision(opcode)
        || (opcode >= Opcodes.GETFIELD && opcode <= Opcodes.INVOKEDYNAMIC)
        || (opcode >= Opcodes.NEWARRAY && opcode <= Opcodes.ARRAYLENGTH)
        || opcode == Opcodes.CHECKCAST
        || opcode == Opcodes.MONITORENTER
        || opcode == Opcodes.MULTIANEWARRAY;
  }

  private static boolean isArrayStore(int opcode) {
    return opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE;
  }

  private static boolean isDivision(int opcode) {
    return opcode == Opcodes.IDIV
        || opcode == Opcodes.LDIV
        || opcode == Opcodes.IREM
        || opcode == Opcodes.LREM;
  }

  /** What an instruction is known to leave on top of the stack. */
  private enum Top {
    THIS,
    POSITIVE,
    /** Any other value that was pushed without taking one. */
    PUSHED,
    /** An array whose literal is being filled. */
    LITERAL,
    UNKNOWN
  }

  /** Leaves out the common candidates that cannot throw, to keep the woven code small. */
  private static final class Finder extends Instructions {
    private final ThrowSites sites;
    private final boolean hasThis;
    private final String key;
    private final Map<String, ThrowSites> found;
    private int candidates;
    private int count;
    private int storesOfLiterals;
    private Top top = Top.UNKNOWN;
    private Top below = Top.UNKNOWN;
    private boolean isHarmlessCall;

    Finder(ThrowSites sites, int access, String key, Map<String, ThrowSites> found) {
      super(null);
      this.sites = sites;
      this.hasThis = (access & Opcodes.ACC_STATIC) == 0;
      this.key = key;
      this.found = found;
    }

    @Override
    protected void before(int opcode) {
      boolean fillsLiteral = isArrayStore(opcode) && storesOfLiterals > 0;
      boolean makesArray = opcode == Opcodes.NEWARRAY || opcode == Opcodes.ANEWARRAY;
      if (isCandidate(opcode)) {
        boolean isHarmless =
            fillsLiteral
                || isHarmlessCall
                || (opcode == Opcodes.GETFIELD && top == Top.THIS)
                || (opcode == Opcodes.PUTFIELD && below == Top.THIS)
                || ((makesArray || isDivision(opcode)) && top == Top.POSITIVE);
        if (!isHarmless && count < MOST_SITES) {
          add();
        }
        candidates++;
      }
      if (fillsLiteral) {
        storesOfLiterals--;
      } else if (opcode == Opcodes.DUP && top == Top.LITERAL) {
        storesOfLiterals++;
      }
      boolean pushes = opcode >= Opcodes.ACONST_NULL && opcode <= Opcodes.ALOAD;
      below = pushes ? top : Top.UNKNOWN;
      if (opcode >= Opcodes.ICONST_1 && opcode <= Opcodes.ICONST_5) {
        top = Top.POSITIVE;
      } else {
        top = makesArray || fillsLiteral ? Top.LITERAL : pushes ? Top.PUSHED : Top.UNKNOWN;
      }
      sites.instructions++;
    }

    private void add() {
      if (count == sites.ordinals.length) {
        sites.ordinals = Arrays.copyOf(sites.ordinals, 2 * count);
      }
      sites.ordinals[count++] = sites.instructions;
      sites.chosen.set(candidates);
    }

    @Override
    public void visitVarInsn(int opcode, int slot) {
      before(opcode);
      if (hasThis && opcode == Opcodes.ALOAD && slot == 0) {
        top = Top.THIS;
      }
    }

    @Override
    public void visitIntInsn(int opcode, int operand) {
      before(opcode);
      if (opcode != Opcodes.NEWARRAY && operand > 0) {
        top = Top.POSITIVE;
      }
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      isHarmlessCall =
          name.equals("<init>")
              && (owner.equals("java/lang/Object")
                  || owner.equals("java/lang/Record")
                  || owner.equals("java/lang/Enum"));
      before(opcode);
      isHarmlessCall = false;
    }

    /** Other paths may join here. */
    @Override
    public void visitLabel(Label label) {
      top = Top.UNKNOWN;
      below = Top.UNKNOWN;
    }

    @Override
    public void visitEnd() {
      if (count > 0) {
        sites.ordinals = Arrays.copyOf(sites.ordinals, count);
        found.put(key, sites);
      }
    }
  }
}
