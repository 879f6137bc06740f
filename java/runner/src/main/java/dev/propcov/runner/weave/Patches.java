package dev.propcov.runner.weave;

import dev.propcov.runner.bytecode.MethodRewriter.Declaration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;

/** The pass that patches a framework. A patch that does not fit this version of it says so. */
public final class Patches implements Pass {
  private final List<Patch> patches;
  private final Consumer<String> warnings;

  public Patches(List<Patch> patches, Consumer<String> warnings) {
    this.patches = patches;
    this.warnings = warnings;
  }

  /**
   * Warns of the classes that are not there. If none is, the framework is not, which is no fault.
   */
  public Patches lookingIn(ClassLoader loader) {
    List<Patch> lost = new ArrayList<>();
    boolean isPresent = false;
    for (Patch patch : patches) {
      if (!patch.isOptional()) {
        boolean exists = loader.getResource(patch.inClass.concat(".class")) != null;
        isPresent |= exists;
        if (!exists) {
          lost.add(patch);
        }
      }
    }
    for (int i = 0; isPresent && i < lost.size(); i++) {
      warn(lost.get(i), "is missing");
    }
    return this;
  }

  private void warn(Patch patch, String what) {
    warnings.accept(
        "a hook of PropCov does not fit this version of the test framework, so some of its options or"
            + " moves have no effect: "
            + (patch.inClass.replace('/', '.') + " " + what));
  }

  @Override
  public @Nullable Change changeOf(Loading type) {
    List<Patch> own = new ArrayList<>(0);
    for (Patch patch : patches) {
      if (patch.isFor(type.name)) {
        own.add(patch);
      }
    }
    return own.isEmpty() ? null : new InClass(own);
  }

  private final class InClass implements Change {
    private final List<Patch> own;
    private final BitSet fitting = new BitSet();

    InClass(List<Patch> own) {
      this.own = own;
    }

    private Runnable fits(int index) {
      return new Runnable() {
        @Override
        public void run() {
          fitting.set(index);
        }
      };
    }

    @Override
    public int accessOf(String member, String descriptor, int access) {
      for (int i = 0; i < own.size(); i++) {
        access = own.get(i).accessOf(member, descriptor, access, fits(i));
      }
      return access;
    }

    @Override
    public MethodVisitor apply(Declaration method, MethodVisitor next) {
      // One that takes a method over writes its stub at once, so those of members get the writer.
      for (boolean ofMembers : new boolean[] {true, false}) {
        for (int i = 0; i < own.size(); i++) {
          if ((own.get(i) instanceof MemberPatch) == ofMembers) {
            next = own.get(i).apply(method, next, fits(i));
          }
        }
      }
      return next;
    }

    @Override
    public void end() {
      for (int i = fitting.nextClearBit(0); i < own.size(); i = fitting.nextClearBit(i + 1)) {
        if (!own.get(i).isOptional()) {
          warn(own.get(i), "has no " + own.get(i).target);
        }
      }
    }
  }
}
