package depot;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class DepotTest {
  @Provide
  Arbitrary<Integer> sizes() {
    return Arbitraries.randomValue(random -> random.nextInt(Sizes.largest()));
  }

  @Property(tries = 20)
  boolean pricesRise(@ForAll("sizes") int size) {
    return Prices.of(size) < Prices.of(size + 1);
  }

  @Property(tries = 20)
  boolean pricesArePositive(@ForAll("sizes") int size) {
    return Prices.of(size) >= 0;
  }

  /** One try, so that the seed decides which branch it takes. */
  @Property(tries = 1)
  boolean labelsEnd(@ForAll("sizes") int size) {
    return Labels.of(size).endsWith(".");
  }
}
