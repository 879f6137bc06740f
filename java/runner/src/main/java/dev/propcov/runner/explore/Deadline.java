package dev.propcov.runner.explore;

import com.eclipsesource.json.JsonObject;
import com.eclipsesource.json.JsonValue;
import java.io.File;
import java.util.concurrent.TimeUnit;

/** When a plan's tasks are to have ended. All its JVMs read the same clock and the same files. */
final class Deadline {
  /** When time is short, it is better that some tasks get this much than that all get nothing. */
  private static final long LEAST_SHARE_MILLIS = 300;

  private final JsonObject tasks;
  private final int lanes;
  private long atMillis;

  /** What this JVM gets from its first try on, however long it took to start. */
  private long leastMillis;

  /** Whether the tasks replay their own finds, for which their shares leave time. */
  private final boolean isShort;

  Deadline(JsonValue json, JsonObject tasks) {
    JsonObject given = json.isObject() ? json.asObject() : new JsonObject();
    this.tasks = tasks;
    atMillis = given.getLong("atMillis", Long.MAX_VALUE);
    leastMillis = given.getLong("leastMillis", 0);
    lanes = given.getInt("lanes", 1);
    isShort = leastMillis > 0;
  }

  /** The time of a task that has just begun: its budget, or its share of what is left if less. */
  long nanosFor(Task task) {
    long now = System.currentTimeMillis();
    atMillis = Math.max(atMillis, now + leastMillis);
    leastMillis = 0;
    double own = (double) TimeUnit.NANOSECONDS.toMillis(task.budgetNanos);
    double waiting = 0;
    for (JsonObject.Member member : tasks) {
      JsonObject other = member.getValue().asObject();
      boolean hasBegun = new File(other.get("begun").asString()).exists();
      waiting += hasBegun ? 0 : (double) other.get("budgetMillis").asLong();
    }
    double share = (double) (atMillis - now) * Math.min(1, lanes * own / (own + waiting));
    double least = (double) Math.min(LEAST_SHARE_MILLIS, atMillis - now);
    return TimeUnit.MILLISECONDS.toNanos((long) Math.min(own, Math.max(share, least)));
  }

  boolean hasLeft(long nanos) {
    return leastMillis > 0
        || atMillis - System.currentTimeMillis() > TimeUnit.NANOSECONDS.toMillis(nanos);
  }

  boolean stopsReplays() {
    return !isShort && System.currentTimeMillis() > atMillis;
  }
}
