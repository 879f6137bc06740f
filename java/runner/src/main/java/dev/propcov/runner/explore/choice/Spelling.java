package dev.propcov.runner.explore.choice;

import dev.propcov.runner.secret.Secrets;
import java.math.BigInteger;

/** Finds a secret in an input's draws, whether they become characters, bytes or a number. */
public final class Spelling {
  private final StringBuilder text = new StringBuilder();
  private boolean hasNumber;

  public boolean hasSecret(Input input) {
    text.setLength(0);
    hasNumber = false;
    read(input.root);
    return hasNumber || Secrets.occurIn(text) || Secrets.startIn(text);
  }

  private void read(Node node) {
    Range range = node.range;
    BigInteger value = node.value;
    if (range != null && value != null && range.kind != Kind.PICK && range.kind != Kind.SIZE) {
      text.append((char) value.intValue());
      hasNumber |= range.kind == Kind.NUMBER && Secrets.isNear(value.longValue());
    }
    for (int i = 0; i < node.children.size(); i++) {
      read(node.children.get(i));
    }
  }
}
