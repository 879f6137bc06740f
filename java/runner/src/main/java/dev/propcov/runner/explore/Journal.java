package dev.propcov.runner.explore;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonObject;
import dev.propcov.runner.session.Events;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Tells the core of each find of one property at once, so that a crash loses none. Its other half
 * is {@code journal.rs}.
 */
final class Journal {
  private final Consumer<JsonObject> events;
  private final int property;
  private final Set<String> notes = ConcurrentHashMap.newKeySet();

  Journal(Consumer<JsonObject> events, int property) {
    this.events = events;
    this.property = property;
  }

  static JsonObject of(String kind) {
    return Json.object().add("event", kind);
  }

  /** Each is told once. */
  void note(String message) {
    if (notes.add(message)) {
      send(of("note").add("message", message));
    }
  }

  void send(JsonObject message) {
    events.accept(Events.of("search").add("property", property).add("message", message));
  }
}
