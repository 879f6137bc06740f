package dev.propcov.runner.matrix;

import dev.propcov.runner.guard.Guard;
import dev.propcov.runner.session.Session;
import dev.propcov.runner.session.Watchdog;
import java.io.File;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Has the guard on while a model's test class runs among the project's own tests. */
final class ForeignTests implements Timeline.Listener {
  private final List<String> folders;
  private final Session session;
  private final Timeline.Listener next;

  /** The outermost open span of such a class. */
  private @Nullable Span guarded;

  ForeignTests(List<String> folders, Session session, Timeline.Listener next) {
    this.folders = folders;
    this.session = session;
    this.next = next;
  }

  @Override
  public void began(Span span) {
    if (guarded == null && !folders.isEmpty() && isForeign(span)) {
      guarded = span;
      if (!session.switchGuardOn()) {
        Watchdog.halt();
      }
    }
    next.began(span);
  }

  private boolean isForeign(Span span) {
    String file = span.name.replaceFirst("#.*", "").replace('.', '/') + ".class";
    return folders.stream().anyMatch(folder -> new File(folder, file).exists());
  }

  @Override
  public void ended(Span span) {
    if (span.equals(guarded)) {
      guarded = null;
      Guard.switchOff();
      session.tellEffects();
    }
    next.ended(span);
  }

  @Override
  public void row(Span span) {
    next.row(span);
  }

  @Override
  public void nested(Span outer, String inner) {
    next.nested(outer, inner);
  }
}
