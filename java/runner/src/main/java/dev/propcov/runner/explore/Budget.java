package dev.propcov.runner.explore;

/** The wall time that a property has, from the moment at which this is made. */
final class Budget {
  final long nanos;
  private final long start = System.nanoTime();

  Budget(long nanos) {
    this.nanos = nanos;
  }

  long elapsed() {
    return System.nanoTime() - start;
  }

  boolean hasUsed(double share) {
    return (double) elapsed() >= share * (double) nanos;
  }
}
