package rates;

public final class Zones {
  private Zones() {}

  public static int between(int from, int to) {
    int distance = Math.abs(from - to);
    return distance / 10;
  }
}
