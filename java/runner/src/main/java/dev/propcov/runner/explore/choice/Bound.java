package dev.propcov.runner.explore.choice;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonArray;
import com.eclipsesource.json.JsonObject;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** One end of a generator's range, or the whole of an alphabet. */
public final class Bound {
  /** A bound that had this many values is computed, as an index is from a size. */
  private static final int COMPUTED = 3;

  final Bounds bounds;
  final boolean isUpper;
  boolean isPrecondition;
  private final List<BigInteger> limits = new ArrayList<>();

  /** What the search has spent past it. */
  public long spent;

  Bound(Bounds bounds, boolean isUpper) {
    this.bounds = bounds;
    this.isUpper = isUpper;
  }

  void see(BigInteger limit) {
    if (!isComputed() && !limits.contains(limit)) {
      limits.add(limit);
    }
  }

  /** Such a bound keeps an invariant between the parts of a value, so it is never lifted. */
  public boolean isComputed() {
    return limits.size() >= COMPUTED;
  }

  /** The same in every JVM. */
  String name() {
    return bounds.parameter
        + (isUpper ? ">" : "<")
        + Integer.toHexString(bounds.source.id)
        + limits.get(0);
  }

  /** With the draw that lies farthest past it. Its other half is {@code Lifted} in the core. */
  JsonObject toJson(Range range, BigInteger value) {
    JsonArray calls = Json.array();
    bounds.source.calls.forEach(call -> calls.add(call.toJson()));
    return Json.object()
        .add("parameter", bounds.parameter)
        .add("kind", range.kind.name().toLowerCase(Locale.ROOT))
        .add("isUpper", isUpper)
        .add("limit", plain(range, isUpper ? range.max : range.min))
        .add("value", plain(range, value))
        .add("calls", calls);
  }

  private static String plain(Range range, BigInteger value) {
    return range.scaled(value).stripTrailingZeros().toPlainString();
  }
}
