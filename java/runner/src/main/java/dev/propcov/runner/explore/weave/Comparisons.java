package dev.propcov.runner.explore.weave;

import com.eclipsesource.json.JsonObject;
import com.eclipsesource.json.JsonValue;
import dev.propcov.runner.weave.Loading;
import dev.propcov.runner.weave.Pass;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The pass that lets a search see what the project's code runs and compares. It counts
 * instructions, so it comes first.
 */
public final class Comparisons implements Pass {
  /** By internal class name, then by method name and descriptor: the probes and sites. */
  private final Map<String, JsonObject> classes = new HashMap<>();

  private final AtomicInteger moreSites;

  /** {@code sites} is how many comparisons the core has numbered. */
  public Comparisons(JsonObject classes, int sites) {
    classes.forEach(it -> this.classes.put(it.getName(), it.getValue().asObject()));
    moreSites = new AtomicInteger(sites);
  }

  @Override
  public @Nullable Change changeOf(Loading type) {
    JsonObject methods = classes.get(type.name);
    if (methods == null) {
      return null;
    }
    return (method, next) -> {
      if (method.name.equals("<clinit>")) {
        return next;
      }
      JsonValue plan = methods.get(method.name + method.descriptor);
      if (plan != null && plan.asObject().getBoolean("isTest", false)) {
        next = new TestArithmetic(next, type.name);
      }
      return new Probing(next, plan, type.isCramped ? null : moreSites);
    };
  }
}
