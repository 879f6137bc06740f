package depot;

/** A table: none of its code runs when it is read. */
final class Rates {
  static final int[] CENTS = {3, 5};

  private Rates() {}
}
