package dev.propcov.runner.guard;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonArray;
import com.eclipsesource.json.JsonObject;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Decides on the effects that are not free. While the guard is off it notes a permit for each, and
 * while it is on it stops each that has none.
 *
 * <p>A permit is a checksum of an operation and its target, so it can be stored without the path.
 * Connections, processes and native code get none. They are told as effects outside the JVM.
 */
final class Policy {
  /** For one property. Effects past this many get no permit. */
  private static final int MAX_LEARNED = 4_000;

  private static final int MAX_CAUSES = 20;

  /** Stops an effect. The try is blocked whether or not the code catches it. */
  static final class Blocked extends Error {
    private static final long serialVersionUID = 1;

    Blocked(Action action) {
      super("PropCov's guard does not let this code " + action.wireName().replace('-', ' '));
    }
  }

  /** The internal names of the project's classes that have been loaded. */
  final Set<String> projectClasses = ConcurrentHashMap.newKeySet();

  /** That class can then never be used, and nor can any whose initializer needs it later. */
  private volatile boolean hasStoppedAnInitializer;

  volatile boolean isOn;

  private final Set<String> allowedKinds = ConcurrentHashMap.newKeySet();
  private final Set<String> permits = ConcurrentHashMap.newKeySet();
  private final Set<String> learned = new TreeSet<>();
  private final Map<String, Effect> outside = new LinkedHashMap<>();
  private volatile @Nullable Effect blocked;

  void allow(Collection<String> kinds, Collection<String> given) {
    allowedKinds.addAll(kinds);
    permits.addAll(given);
  }

  boolean stops(Action action) {
    return isOn && !allowedKinds.contains(action.kind);
  }

  /** FNV-1a, which is the same in every JVM. */
  static String permit(String operation, Object target) {
    long hash = 0xcbf29ce484222325L;
    String text = operation + " " + target;
    for (int i = 0; i < text.length(); i++) {
      hash = (hash ^ text.charAt(i)) * 0x100000001b3L;
    }
    return Long.toHexString(hash);
  }

  boolean has(String permit) {
    return permits.contains(permit);
  }

  /**
   * For an effect that any of the permits allows. The first is the one to learn.
   *
   * @return false if it is the runner's own
   */
  boolean demand(Action action, String target, String... anyOf) {
    for (String permit : anyOf) {
      if (has(permit)) {
        return true;
      }
    }
    Callers callers = callers();
    if (callers.isRunner()) {
      return false;
    }
    if (stops(action)) {
      throw block(action, target, callers);
    }
    learn(anyOf[0]);
    return true;
  }

  /** For a connection elsewhere, a process or native code. */
  void reachOutside(Action action, String target, Callers callers) {
    if (callers.isRunner()) {
      return;
    }
    if (stops(action)) {
      throw block(action, target, callers);
    }
    if (!isOn) {
      synchronized (this) {
        outside.putIfAbsent(action.kind, new Effect(action, target, callers.innermostInProject()));
      }
    }
  }

  Callers callers() {
    return new Callers(projectClasses);
  }

  synchronized void learn(String permit) {
    if (!isOn && learned.size() < MAX_LEARNED && permits.add(permit)) {
      learned.add(permit);
    }
  }

  synchronized Blocked block(Action action, String target, Callers callers) {
    if (blocked == null) {
      blocked = new Effect(action, target, callers.innermostInProject());
    }
    hasStoppedAnInitializer |= callers.isInInitializer();
    return new Blocked(action);
  }

  boolean hasCaused(@Nullable Throwable thrown) {
    for (int depth = 0; thrown != null && depth < MAX_CAUSES; depth++) {
      if (thrown instanceof Blocked
          || (thrown instanceof NoClassDefFoundError && hasStoppedAnInitializer)) {
        return true;
      }
      thrown = thrown.getCause();
    }
    return false;
  }

  boolean hasBlocked() {
    return blocked != null;
  }

  synchronized @Nullable Effect takeBlocked() {
    Effect first = blocked;
    blocked = null;
    return first;
  }

  /** What has been learned and blocked since the last call. Null if nothing has. */
  synchronized @Nullable JsonObject takeNews() {
    Effect first = takeBlocked();
    if (learned.isEmpty() && outside.isEmpty() && first == null) {
      return null;
    }
    JsonArray effects = Json.array();
    outside.values().forEach(effect -> effects.add(effect.toJson()));
    JsonObject news =
        Json.object()
            .add("permits", Json.array(learned.toArray(new String[0])))
            .add("outside", effects);
    learned.clear();
    outside.clear();
    return first == null ? news : news.add("blocked", first.toJson());
  }
}
