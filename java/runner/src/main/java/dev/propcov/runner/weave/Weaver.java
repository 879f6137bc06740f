package dev.propcov.runner.weave;

import dev.propcov.runner.bytecode.MethodRewriter;
import dev.propcov.runner.record.Recorder;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.IllegalClassFormatException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;

/**
 * The one instrumentation of a job: JaCoCo's probes in the project's classes if the job measures,
 * and then its passes, in their order.
 *
 * <p>An instruction's number is its position in the method as it is on disk, here and in the core.
 * So a pass that counts instructions comes first, and in the place of the probes.
 */
public final class Weaver implements ClassFileTransformer {
  private final Locations project;
  private final @Nullable ClassFileTransformer probes;
  private final List<Pass> passes;
  private final Consumer<String> warnings;

  public Weaver(
      Locations project,
      @Nullable ClassFileTransformer probes,
      List<Pass> passes,
      Consumer<String> warnings) {
    this.project = project;
    this.probes = probes;
    this.passes = passes;
    this.warnings = warnings;
  }

  @Override
  public byte @Nullable [] transform(
      ClassLoader loader,
      String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] original) {
    Loading type = new Loading(name, project.hold(domain), original);
    byte[] probed = null;
    try {
      if (probes != null && type.isInProject) {
        probed = probes.transform(loader, name, null, domain, original);
      }
    } catch (IllegalClassFormatException e) {
      warn(name, "has no coverage, because JaCoCo cannot add probes to it", e);
    }
    try {
      byte[] woven =
          Recorder.isVisibleTo(loader) ? weave(type, probed != null ? probed : original) : null;
      return woven != null ? woven : probed;
    } catch (RuntimeException e) {
      warn(name, "cannot be changed, so PropCov may misjudge what it does", e);
      return probed;
    }
  }

  private void warn(String name, String what, Throwable thrown) {
    while (thrown.getCause() != null) {
      thrown = thrown.getCause();
    }
    warnings.accept(name.replace('/', '.') + " " + what + ": " + thrown.getMessage());
  }

  private byte @Nullable [] weave(Loading type, byte[] bytes) {
    List<Pass.Change> changes = new ArrayList<>(0);
    for (Pass pass : passes) {
      Pass.Change change = pass.changeOf(type);
      if (change != null) {
        changes.add(change);
      }
    }
    try {
      return changes.isEmpty() ? null : apply(changes, bytes);
    } catch (MethodTooLargeException e) {
      if (type.isCramped) {
        throw e;
      }
      type.isCramped = true;
      return weave(type, bytes);
    }
  }

  private static byte[] apply(List<Pass.Change> changes, byte[] bytes) {
    byte[] woven =
        new MethodRewriter() {
          @Override
          protected int accessOf(String member, String descriptor, int access) {
            for (Pass.Change change : changes) {
              access = change.accessOf(member, descriptor, access);
            }
            return access;
          }

          @Override
          protected MethodVisitor rewrite(Declaration method) {
            MethodVisitor code = method.write();
            for (int last = changes.size() - 1; last >= 0; last--) {
              code = changes.get(last).apply(method, code);
            }
            return code;
          }
        }.applyTo(bytes);
    for (Pass.Change change : changes) {
      change.end();
    }
    return woven;
  }
}
