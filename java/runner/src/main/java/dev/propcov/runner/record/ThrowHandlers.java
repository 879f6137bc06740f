package dev.propcov.runner.record;

import dev.propcov.runner.bytecode.Instructions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.TypePath;

/**
 * Gives each of a method's {@link ThrowSites} a handler that tells {@link Throws} and throws again,
 * into the method's own handlers. Code that does not throw runs nothing more than before.
 *
 * <p>It takes code that has JaCoCo's probes, with expanded frames.
 */
final class ThrowHandlers extends Instructions {
  private static final String THROWS = Type.getInternalName(Throws.class);
  private static final Object[] THROWN = {"java/lang/Throwable"};
  private static final Object[] NO_LOCALS = {};

  /** The JVM's limit on a method's bytes and on its handlers, less room for later changes. */
  private static final int LIMIT = 0xFFFF - 500;

  /** A place in the code, with the locals that its frame declares. */
  private static final class Frame {
    final int offset;
    final Object[] locals;

    Frame(int offset, Object[] locals) {
      this.offset = offset;
      this.locals = locals;
    }
  }

  private static final class Handler {
    final Label start;
    final Label end;
    final Label target;
    final @Nullable String type;

    Handler(Label start, Label end, Label target, @Nullable String type) {
      this.start = start;
      this.end = end;
      this.target = target;
      this.type = type;
    }

    boolean covers(Label place) {
      return start.getOffset() <= place.getOffset() && place.getOffset() < end.getOffset();
    }
  }

  private static final class Site {
    final int number;
    final Label start = new Label();
    final Label end = new Label();

    Site(int number) {
      this.number = number;
    }
  }

  private final ThrowSites plan;
  private final boolean hasFrames;
  private final boolean isConstructor;
  private final List<Handler> handlers = new ArrayList<>();
  private final List<Frame> frames = new ArrayList<>();
  private final List<Site> sites = new ArrayList<>();
  private @Nullable Site unclosed;
  private int candidates;
  private int nextNumber;

  /** The local in which JaCoCo keeps its probes. All code up to its store is JaCoCo's. */
  private int probesSlot = -1;

  private boolean isInProbe;

  /** Whether a constructor has yet to call {@code super} or {@code this}. */
  private boolean isBeforeSuper;

  /** How many other objects wait for their constructor. */
  private int unfinished;

  ThrowHandlers(MethodVisitor next, ThrowSites plan, String method, boolean hasFrames) {
    super(next);
    this.plan = plan;
    this.hasFrames = hasFrames;
    nextNumber = plan.first;
    isConstructor = method.equals("<init>");
    isBeforeSuper = isConstructor;
  }

  /** They are declared again at the end, since ours must come first. */
  @Override
  public void visitTryCatchBlock(Label start, Label end, Label target, @Nullable String type) {
    handlers.add(new Handler(start, end, target, type));
  }

  /** It names a handler by its position, and no program can read it. */
  @Override
  public @Nullable AnnotationVisitor visitTryCatchAnnotation(
      int type, TypePath path, String descriptor, boolean isVisible) {
    return null;
  }

  @Override
  protected void before(int opcode) {
    close();
    if (opcode == Opcodes.NEW) {
      unfinished++;
    } else if (isInProbe) {
      isInProbe = opcode != Opcodes.BASTORE;
    } else if (probesSlot >= 0 && ThrowSites.isCandidate(opcode) && plan.chosen.get(candidates++)) {
      if (isBeforeSuper) {
        // The verifier allows no handler around the call of super, so these tell that they begin.
        tell(nextNumber++);
      } else {
        unclosed = new Site(nextNumber++);
        sites.add(unclosed);
        mv.visitLabel(unclosed.start);
      }
    }
  }

  private void close() {
    if (unclosed != null) {
      mv.visitLabel(unclosed.end);
      unclosed = null;
    }
  }

  private void tell(int site) {
    if (site <= Short.MAX_VALUE) {
      mv.visitIntInsn(Opcodes.SIPUSH, site);
    } else {
      mv.visitLdcInsn(site);
    }
    mv.visitMethodInsn(Opcodes.INVOKESTATIC, THROWS, "at", "(I)V", false);
  }

  @Override
  public void visitVarInsn(int opcode, int slot) {
    super.visitVarInsn(opcode, slot);
    if (probesSlot < 0 && opcode == Opcodes.ASTORE) {
      probesSlot = slot;
    } else if (slot == probesSlot) {
      isInProbe = true;
    }
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    if (isBeforeSuper && name.equals("<init>") && --unfinished < 0) {
      isBeforeSuper = false;
    }
  }

  @Override
  public void visitFrame(int type, int localCount, Object[] locals, int depth, Object[] stack) {
    super.visitFrame(type, localCount, locals, depth, stack);
    if (!handlers.isEmpty() && depth == 1) {
      frames.add(new Frame(here().getOffset(), Arrays.copyOf(locals, localCount)));
    }
    if (isConstructor) {
      Set<Object> types = new HashSet<>(Arrays.asList(locals).subList(0, localCount));
      types.addAll(Arrays.asList(stack).subList(0, depth));
      isBeforeSuper = types.contains(Opcodes.UNINITIALIZED_THIS);
      unfinished = 0;
      for (Object each : types) {
        unfinished += each instanceof Label ? 1 : 0;
      }
    }
  }

  private Label here() {
    Label label = new Label();
    mv.visitLabel(label);
    return label;
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    close();
    int declared = handlers.size();
    for (Site site : sites) {
      List<Handler> around = handlersAround(site);
      Object[] locals = localsFor(around);
      Label start = here();
      if (locals == null || Math.max(start.getOffset(), declared + around.size()) > LIMIT) {
        continue;
      }
      if (hasFrames) {
        mv.visitFrame(Opcodes.F_NEW, locals.length, locals, 1, THROWN);
      }
      tell(site.number);
      mv.visitInsn(Opcodes.ATHROW);
      mv.visitTryCatchBlock(site.start, site.end, start, null);
      for (Handler handler : around) {
        mv.visitTryCatchBlock(start, here(), handler.target, handler.type);
      }
      declared += 1 + around.size();
    }
    for (Handler handler : handlers) {
      mv.visitTryCatchBlock(handler.start, handler.end, handler.target, handler.type);
    }
    mv.visitMaxs(Math.max(maxStack + 1, 2), maxLocals);
  }

  /** Those that can get what the site throws, in the order in which the JVM asks them. */
  private List<Handler> handlersAround(Site site) {
    List<Handler> around = new ArrayList<>(0);
    for (Handler handler : handlers) {
      if (handler.covers(site.start)) {
        around.add(handler);
        if (handler.type == null) {
          break;
        }
      }
    }
    return around;
  }

  /**
   * Locals that the site has, and that are all that these handlers need: those of the innermost.
   * Null if none of them is known to suit all, since merging types would load classes.
   */
  private Object @Nullable [] localsFor(List<Handler> around) {
    for (Handler inner : around) {
      boolean suitsAll = true;
      for (Handler other : around) {
        suitsAll &= other.covers(inner.target) || includes(localsOf(inner), localsOf(other));
      }
      if (suitsAll) {
        return localsOf(inner);
      }
    }
    return around.isEmpty() ? NO_LOCALS : null;
  }

  private Object[] localsOf(Handler handler) {
    for (Frame frame : frames) {
      if (frame.offset == handler.target.getOffset()) {
        return frame.locals;
      }
    }
    return NO_LOCALS;
  }

  private static boolean includes(Object[] locals, Object[] needed) {
    List<Object> have = bySlot(locals);
    List<Object> need = bySlot(needed);
    for (int slot = 0; slot < need.size(); slot++) {
      Object type = need.get(slot);
      if (!type.equals(Opcodes.TOP) && (slot >= have.size() || !type.equals(have.get(slot)))) {
        return false;
      }
    }
    return true;
  }

  private static List<Object> bySlot(Object[] locals) {
    List<Object> slots = new ArrayList<>();
    for (Object type : locals) {
      slots.add(type);
      if (type.equals(Opcodes.LONG) || type.equals(Opcodes.DOUBLE)) {
        slots.add(Opcodes.TOP);
      }
    }
    return slots;
  }
}
