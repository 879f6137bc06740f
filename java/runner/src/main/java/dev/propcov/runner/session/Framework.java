package dev.propcov.runner.session;

import dev.propcov.runner.plan.Plan;
import dev.propcov.runner.plan.Planned;
import dev.propcov.runner.weave.Patch;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The adapter for one test engine, with all that the runner knows of it. Only the adapters that a
 * plan names are loaded. What each can do is also a row of {@code framework.rs} in the core's
 * model.
 */
public interface Framework {
  /** Changes to the framework's own classes, which must not be loaded before {@link #run}. */
  List<Patch> patches();

  /** Those that end a property at its first failure. None if it cannot meet mutants. */
  default List<Patch> replayPatches() {
    return Collections.emptyList();
  }

  /** Null if it cannot be searched. */
  default @Nullable Searching searching() {
    return null;
  }

  /** Runs these properties and nothing else, one at a time, and tells the session of each step. */
  void run(Plan plan, List<Planned> properties, Session session);
}
