package depot;

/** Only generators use it, so no body leads to its initializer. */
public final class Sizes {
  private static final int LARGEST = doubled(50); // @ pricesRise=init labelsEnd=init

  private Sizes() {}

  public static int largest() {
    return LARGEST; // @ pricesRise=setup labelsEnd=setup
  }

  private static int doubled(int size) {
    return 2 * size; // @ pricesRise=init labelsEnd=init
  }
}
