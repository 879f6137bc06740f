package laws;

final class Signs {
  private Signs() {}

  static int abs(int n) {
    if (n < 0) {
      return -n;
    }
    return n;
  }

  /** Only calls.txt says that anything calls it. */
  static int negate(int n) {
    return -n;
  }
}
