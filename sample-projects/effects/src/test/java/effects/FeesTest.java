package effects;

import net.jqwik.api.*;
import net.jqwik.api.constraints.*;

class FeesTest {
  @Property(tries = 30)
  boolean arePositive(@ForAll @IntRange(max = 500) int amount) {
    return Fees.of(amount) > 0;
  }
}
