package dev.propcov.runner.weave;

import dev.propcov.runner.bytecode.MethodRewriter.Declaration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;

/** The pass that tells where properties' bodies and the project's initializers begin and end. */
public final class Edges implements Pass {
  private static final String INITIALIZER = "<clinit>";

  private final Set<String> owners = new HashSet<>();
  private final Set<String> bodies = new HashSet<>();
  private final @Nullable Class<?> listener;

  /** For the recorder, which also gets a body's arguments and its result. */
  public Edges(List<Body> bodies) {
    this(bodies, null);
  }

  /**
   * For a class whose static methods {@code enterBody}, {@code exitBody}, {@code enterInit} and
   * {@code exitInit} take nothing. That costs a try far less.
   */
  public Edges(List<Body> bodies, @Nullable Class<?> listener) {
    this.listener = listener;
    for (Body body : bodies) {
      owners.add(body.owner);
      this.bodies.add(body.key());
    }
  }

  @Override
  public @Nullable Change changeOf(Loading type) {
    if (!owners.contains(type.name) && !(type.isInProject && type.mentions(INITIALIZER))) {
      return null;
    }
    return new Change() {
      @Override
      public MethodVisitor apply(Declaration method, MethodVisitor next) {
        String key = Body.key(type.name, method.name, method.descriptor);
        if (type.isInProject && method.name.equals(INITIALIZER)) {
          return listener == null
              ? new Bracket.OfInitializer(next, method.hasFrames)
              : new Around(next, method.hasFrames, listener, "enterInit", "exitInit");
        }
        if (!bodies.contains(key)) {
          return next;
        }
        return listener == null
            ? new Bracket.OfBody(next, method.hasFrames, key, method.access, method.descriptor)
            : new Around(next, method.hasFrames, listener, "enterBody", "exitBody");
      }
    };
  }
}
