package dev.propcov.runner.explore.choice;

import java.util.Random;

/**
 * The search's source of chance, by the algorithm SplitMix64. A seed gives the same numbers on
 * every JDK. It is not thread-safe, which makes it several times as quick as its superclass.
 */
@SuppressWarnings("serial") // It is never serialized.
public final class Dice extends Random {
  private long state;

  public Dice(long seed) {
    super(0);
    state = seed;
  }

  @Override
  protected int next(int bits) {
    return (int) (nextLong() >>> (Long.SIZE - bits));
  }

  @Override
  public long nextLong() {
    state += 0x9e3779b97f4a7c15L;
    long mixed = (state ^ (state >>> 30)) * 0xbf58476d1ce4e5b9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
    return mixed ^ (mixed >>> 31);
  }
}
