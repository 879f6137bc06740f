package dev.propcov.runner.explore.choice;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The inputs of one property: it begins each try's tape, and keeps the bounds that they meet. */
public final class Space {
  final Random random;
  final Constants constants;
  final Values values;
  private final IntPredicate isPlain;
  private final Preconditions preconditions;
  private final Map<Long, Bounds> known = new HashMap<>();

  /** {@code isPlain} tells the parameters whose values come from annotations and types alone. */
  public Space(
      Random random, Constants constants, IntPredicate isPlain, Preconditions preconditions) {
    this.preconditions = preconditions;
    this.random = random;
    this.constants = constants;
    this.values = new Values(random, constants);
    this.isPlain = isPlain;
  }

  /** The tape answers all draws until it is closed. */
  public Tape open(Node template) {
    return new Tape(this, template);
  }

  /**
   * Null where nothing may be lifted: at an exact value, and at a value that a framework draws for
   * a generator whose meaning we do not know.
   */
  @Nullable Bounds bounds(int parameter, Source source, BigInteger min, BigInteger max) {
    boolean isFrameworks = source.calls.isEmpty();
    boolean isExact = min.equals(max) && source.alphabet == null;
    if (parameter < 0
        || source.isFixed()
        || (isFrameworks && (isExact || (source.kind != Kind.SIZE && !isPlain.test(parameter))))) {
      return null;
    }
    // All annotations of a kind share the framework's code, so only their values tell them apart.
    long variant = isFrameworks ? 31L * min.hashCode() + max.hashCode() : 0;
    long key = ((long) source.id << 32) + variant * 1_000_003 + parameter;
    Bounds bounds = known.get(key);
    if (bounds == null) {
      bounds = new Bounds(source, parameter, isFrameworks && isPlain.test(parameter));
      bounds.lower.isPrecondition = preconditions.hold(parameter, source, false);
      bounds.upper.isPrecondition = preconditions.hold(parameter, source, true);
      known.put(key, bounds);
    }
    bounds.see(min, max);
    return isExact ? null : bounds;
  }
}
