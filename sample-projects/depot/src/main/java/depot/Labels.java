package depot;

public final class Labels {
  private Labels() {}

  public static String of(int size) {
    if (size % 2 == 0) {
      return "even.";
    }
    return "odd.";
  }
}
