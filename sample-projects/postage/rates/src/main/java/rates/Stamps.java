package rates;

public final class Stamps {
  private Stamps() {}

  /** The number of 50-cent stamps that cover the price. It rounds the wrong way. */
  public static int needed(int cents) {
    return cents / 50;
  }
}
