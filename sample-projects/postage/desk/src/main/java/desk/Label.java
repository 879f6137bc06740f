package desk;

final class Label {
  private Label() {}

  static String of(int cents) {
    String euros = Integer.toString(cents / 100);
    String rest = Integer.toString(100 + cents % 100).substring(1);
    return join(euros, rest).trim();
  }

  private static String join(String euros, String rest) {
    return euros + "." + rest;
  }
}
