package dev.propcov.runner.explore.choice;

import com.eclipsesource.json.JsonObject;
import com.eclipsesource.json.JsonValue;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** The bounds of one property that are never lifted. Its other half is {@code marked.rs}. */
public final class Preconditions {
  private final boolean holdsAll;
  private final Set<Integer> parameters = new HashSet<>();

  /** Each is a class, a line, a kind of draw and an end. */
  private final Set<String> ends = new HashSet<>();

  /** There are none. */
  public Preconditions() {
    holdsAll = false;
  }

  public Preconditions(JsonObject json) {
    holdsAll = json.get("all").asBoolean();
    json.get("parameters").asArray().forEach(index -> parameters.add(index.asInt()));
    for (JsonValue value : json.get("ends").asArray()) {
      JsonObject end = value.asObject();
      String place = end.get("class").asString() + ":" + end.get("line").asInt();
      ends.add(place + end.get("kind").asString() + end.get("isUpper").asBoolean());
    }
  }

  /** Whether the property gets only what its own generators and assumptions let through. */
  public boolean holdAll() {
    return holdsAll;
  }

  boolean hold(int parameter, Source source, boolean isUpper) {
    String end = source.kind.name().toLowerCase(Locale.ROOT) + isUpper;
    return holdsAll
        || parameters.contains(parameter)
        || source.calls.stream().anyMatch(call -> ends.contains(call.place() + end));
  }
}
