package desk;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import rates.Rates;

class PriceTest {
  @Property(tries = 50)
  boolean heavierIsNeverCheaper(@ForAll @IntRange(max = 100) int grams) {
    return Rates.cents(grams + 1) >= Rates.cents(grams);
  }
}
