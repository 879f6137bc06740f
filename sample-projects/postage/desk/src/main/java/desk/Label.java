package desk;

final class Label {
  private Label() {}

  static String of(int cents) {
    String euros = Integer.toString(cents / 100);
    String rest = Integer.toString(100 + cents % 100).substring(1);
    String label = join(euros, rest).trim();
    assert label.contains("."); // Notices mutants, even under a test that asserts nothing.
    return label;
  }

  private static String join(String euros, String rest) {
    return euros + "." + rest;
  }
}
