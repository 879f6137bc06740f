package rates;

public final class Rates {
  private Rates() {}

  public static int cents(int grams) {
    if (grams > 500) {
      int extra = grams - 500;
      int steps = (extra + 99) / 100;
      return 200 + 30 * steps;
    }
    return 200;
  }
}
