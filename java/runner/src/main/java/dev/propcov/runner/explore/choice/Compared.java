package dev.propcov.runner.explore.choice;

import dev.propcov.runner.secret.Secrets;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** Some of the pairs of unequal values that the code compared in one try. None is a secret. */
public final class Compared {
  private static final int MAX_PAIRS = 200;

  final List<BigDecimal[]> numbers = new ArrayList<>();
  final List<String[]> texts = new ArrayList<>();
  private final int salt;
  private int offered;
  private int picks;

  /** Logs with different salts keep different pairs. */
  public Compared(int salt) {
    this.salt = salt;
  }

  /** A number below {@code count}, for choosing among many pairs without a source of chance. */
  public synchronized int pick(int count) {
    return Math.floorMod(((salt + ++picks) * 0x9e3779b9) >>> 8, count);
  }

  public synchronized void add(BigDecimal left, BigDecimal right) {
    if (!Secrets.isNear(left.longValue()) && !Secrets.isNear(right.longValue())) {
      keep(numbers, new BigDecimal[] {left, right});
    }
  }

  public synchronized void add(String left, String right) {
    if (!Secrets.occurIn(left) && !Secrets.occurIn(right)) {
      keep(texts, new String[] {left, right});
    }
  }

  /** Once the list is full, later pairs take the places of scattered earlier ones. */
  private <T> void keep(List<T> pairs, T pair) {
    int place = Math.floorMod(++offered * 0x9e3779b9, offered);
    if (pairs.size() < MAX_PAIRS) {
      pairs.add(pair);
    } else if (place < MAX_PAIRS) {
      pairs.set(place, pair);
    }
  }
}
