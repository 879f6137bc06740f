package dev.propcov.runner.session;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonObject;
import dev.propcov.runner.secret.Secrets;
import dev.propcov.runner.text.Texts;
import org.jspecify.annotations.Nullable;

/** How a framework says that a property, or a group of them, ended. */
public final class Outcome {
  public static final Outcome PASSED = new Outcome("passed", null, null);

  private final String status;
  private final @Nullable String reason;
  public final @Nullable Throwable thrown;

  private Outcome(String status, @Nullable String reason, @Nullable Throwable thrown) {
    this.status = status;
    this.reason = reason;
    this.thrown = thrown;
  }

  public static Outcome failed(@Nullable Throwable thrown) {
    return new Outcome("failed", null, thrown);
  }

  public static Outcome skipped(@Nullable String reason) {
    return new Outcome("skipped", reason, null);
  }

  public boolean isFailure() {
    return status.equals("failed");
  }

  /** May run the code of the user's exception. */
  JsonObject toJson() {
    JsonObject json = Json.object().add("status", status);
    if (thrown != null) {
      json.add("cause", Texts.summary(thrown)).add("stackTrace", Texts.stackTrace(thrown));
    } else if (reason != null) {
      json.add("cause", Texts.shorten(Secrets.mask(reason)));
    }
    return json;
  }
}
