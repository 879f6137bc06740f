package depot;

public final class Prices {
  private Prices() {}

  public static int of(int size) {
    if (size > 1000) {
      return size * Rates.CENTS[1]; // @ pricesRise=missed
    }
    return size * Rates.CENTS[0]; // @ pricesRise=covered
  }
}
