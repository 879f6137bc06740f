package effects;

class Fees {
  static int of(int amount) {
    if (amount > 1000) {
      return 10 + amount / 100;
    }
    return 10;
  }
}
