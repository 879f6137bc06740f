package dev.propcov.runner.weave;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.propcov.runner.bytecode.MethodRewriter;
import dev.propcov.runner.record.Recorder;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.IllegalClassFormatException;
import java.security.ProtectionDomain;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;

/**
 * Changes classes as they load: JaCoCo's probes in the project's own, then our calls around bodies
 * and static initializers, and the adapters' patches. It adds no member, and leaves all other
 * libraries as they are.
 */
public final class Weaver implements ClassFileTransformer {
  private final ClassFileTransformer jacoco;
  private final Locations project;
  private final Set<String> bodies = new HashSet<>();
  private final List<Patch> patches;

  /** Classes with a body, wherever they come from. */
  private final Set<String> owners = new HashSet<>();

  private final Consumer<String> warnings;

  public Weaver(
      ClassFileTransformer jacoco,
      List<String> projectRoots,
      List<Body> bodies,
      List<Patch> patches,
      Consumer<String> warnings)
      throws IOException {
    this.jacoco = jacoco;
    this.patches = patches;
    this.warnings = warnings;
    project = Locations.of(projectRoots);
    for (Body body : bodies) {
      this.bodies.add(body.key());
      owners.add(body.owner);
    }
  }

  @Override
  public byte @Nullable [] transform(
      ClassLoader loader,
      String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] original) {
    boolean inProject = project.hold(domain);
    boolean isNamed = owners.contains(name);
    for (Patch patch : patches) {
      isNamed |= patch.isIn(name);
    }
    if (!inProject && !isNamed) {
      return null;
    }
    byte[] bytes = original;
    try {
      byte[] probed = inProject ? jacoco.transform(loader, name, null, domain, original) : null;
      bytes = probed != null ? probed : original;
    } catch (IllegalClassFormatException e) {
      warn("has no coverage, because JaCoCo cannot add probes to it", name, e);
    }
    try {
      // Most classes have nothing to weave, and a search of their bytes costs far less than a copy.
      boolean mayChange = isNamed || new String(original, ISO_8859_1).contains("<clinit>");
      return mayChange && Recorder.isVisibleTo(loader) ? weave(name, bytes, inProject) : bytes;
    } catch (RuntimeException e) {
      warn("may be credited to the wrong phase, because it cannot be changed", name, e);
      return bytes;
    }
  }

  private void warn(String what, String name, Throwable thrown) {
    while (thrown.getCause() != null) {
      thrown = thrown.getCause();
    }
    warnings.accept(name.replace('/', '.') + " " + what + ": " + thrown.getMessage());
  }

  private byte[] weave(String owner, byte[] bytes, boolean inProject) {
    return new MethodRewriter() {
      @Override
      protected MethodVisitor rewrite(Declaration method) {
        int access = method.access;
        for (Patch patch : patches) {
          access = patch.isIn(owner) ? patch.applyTo(access, method.name) : access;
        }
        MethodVisitor code = method.writeAs(access, method.name);
        String key = Body.key(owner, method.name, method.descriptor);
        if (inProject && method.name.equals("<clinit>")) {
          code = new Bracket.OfInitializer(code, method.hasFrames);
        } else if (bodies.contains(key)) {
          code = new Bracket.OfBody(code, method.hasFrames, key, access, method.descriptor);
        }
        for (Patch patch : patches) {
          code = patch.isIn(owner) ? patch.applyTo(code, method.name, method.descriptor) : code;
        }
        return code;
      }
    }.applyTo(bytes);
  }
}
