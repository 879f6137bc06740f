package dev.propcov.runner.explore;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonArray;
import dev.propcov.runner.explore.choice.Input;
import dev.propcov.runner.guard.Effect;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/**
 * Tells the core of the tries that the guard has blocked: of the smallest input for each line with
 * an effect, and for each set of bounds that leads there. Its other half is {@code blocked.rs}.
 */
final class BlockedInputs {
  private final Journal journal;
  private final Map<String, Input> smallest = new HashMap<>();

  BlockedInputs(Journal journal) {
    this.journal = journal;
  }

  /** The inputs that the core has been told of last. */
  Collection<Input> inputs() {
    return smallest.values();
  }

  void offer(Effect effect, Input input) {
    String key = effect.key() + " " + input.waysOut();
    Input known = smallest.get(key);
    if (known != null && known.compareTo(input) <= 0) {
      return;
    }
    smallest.put(key, input);
    JsonArray lifted = Json.array();
    input.lifted.forEach(bound -> lifted.add(input.describe(bound)));
    journal.send(
        Journal.of("blocked")
            .add("key", key)
            .add("effect", effect.toJson())
            .add("elements", input.elements)
            .add("choices", input.root.toString())
            .add("lifted", lifted));
  }
}
