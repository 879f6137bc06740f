package dev.propcov.runner.explore.choice;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** What a generator asked for in one draw. Both ends are included. */
final class Range {
  private static final BigInteger LETTER = BigInteger.valueOf('a');

  final Source source;
  final Kind kind;
  final BigInteger min;
  final BigInteger max;

  /** Null if neither end may be lifted. */
  final @Nullable Bounds bounds;

  /** Whether both ends are longs, which are quicker to compare. */
  private final boolean isSmall;

  private final long smallMin;
  private final long smallMax;
  private @Nullable BigInteger width;

  Range(Source source, BigInteger min, BigInteger max, @Nullable Bounds bounds) {
    this.source = source;
    this.kind = source.kind;
    this.min = min;
    this.max = max;
    this.bounds = bounds;
    isSmall = min.bitLength() < Long.SIZE && max.bitLength() < Long.SIZE;
    smallMin = min.longValue();
    smallMax = max.longValue();
  }

  boolean is(long least, long most) {
    return isSmall && smallMin == least && smallMax == most;
  }

  boolean holds(BigInteger value) {
    return value.compareTo(min) >= 0
        && value.compareTo(max) <= 0
        && (source.alphabet == null || source.alphabet.has(value.intValue()));
  }

  /** The bound that a value outside the range lies past, if a draw may go there. */
  @Nullable Bound passedBy(BigInteger value) {
    if (bounds == null
        || value.compareTo(source.floor) < 0
        || value.compareTo(source.ceiling) > 0) {
      return null;
    }
    Bound bound = kind != Kind.CHARACTER && value.compareTo(min) < 0 ? bounds.lower : bounds.upper;
    return bound.isPrecondition ? null : bound;
  }

  /** A value of the range that stands in for any other. */
  BigInteger admit(BigInteger value) {
    if (holds(value)) {
      return value;
    }
    Alphabet alphabet = source.alphabet;
    if (alphabet != null) {
      return BigInteger.valueOf(alphabet.get(Math.floorMod(value.intValue(), alphabet.size())));
    }
    return kind == Kind.PICK || kind == Kind.CHARACTER
        ? value.subtract(min).mod(width()).add(min)
        : value.max(min).min(max);
  }

  BigInteger width() {
    if (width == null) {
      width = max.subtract(min).add(BigInteger.ONE);
    }
    return width;
  }

  BigInteger simplest() {
    if (kind == Kind.CHARACTER) {
      return holds(LETTER) ? LETTER : min;
    }
    return BigInteger.ZERO.max(min).min(max);
  }

  /** The value that stands for a number of the code. */
  BigInteger unscaled(BigDecimal number) {
    return number.movePointRight(source.scale).setScale(0, RoundingMode.HALF_UP).toBigInteger();
  }

  boolean isNumber(BigInteger value, BigDecimal number) {
    return value.signum() == number.signum() && scaled(value).compareTo(number) == 0;
  }

  BigDecimal scaled(BigInteger value) {
    return new BigDecimal(value, source.scale);
  }
}
