package dev.propcov.runner.guard;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonObject;
import dev.propcov.runner.secret.Secrets;
import dev.propcov.runner.text.Texts;
import org.jspecify.annotations.Nullable;

/** Something that code did or tried, and where. Its other half is {@code effect.rs}. */
public final class Effect {
  private final Action action;
  private final String target;
  private final @Nullable StackTraceElement frame;

  Effect(Action action, String target, @Nullable StackTraceElement frame) {
    this.action = action;
    this.target = target;
    this.frame = frame;
  }

  /** The same for all effects of one sort that one line has. */
  public String key() {
    return action + " " + frame;
  }

  public JsonObject toJson() {
    JsonObject json =
        Json.object()
            .add("action", action.wireName())
            .add("target", Texts.shorten(Secrets.mask(target)));
    if (frame != null && frame.getFileName() != null && frame.getLineNumber() > 0) {
      String owner = frame.getClassName();
      String folder = owner.substring(0, owner.lastIndexOf('.') + 1).replace('.', '/');
      json.add(
          "at",
          Json.object()
              .add("file", folder + frame.getFileName())
              .add("line", frame.getLineNumber()));
    }
    return json;
  }
}
