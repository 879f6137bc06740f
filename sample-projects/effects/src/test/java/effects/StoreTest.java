package effects;

import java.io.IOException;
import java.nio.file.*;
import net.jqwik.api.*;
import net.jqwik.api.constraints.*;

class StoreTest {
  @Property(tries = 30)
  boolean admits(@ForAll @IntRange(max = 50) int size) {
    return Store.admit(size) > 0;
  }

  @Property(tries = 30)
  boolean sweeps(@ForAll int number) throws IOException {
    Path part = Files.write(Paths.get("scratch/parts", number + ".part"), new byte[1]);
    Store.sweep();
    return !Files.exists(part);
  }

  @Property
  boolean saves(@ForAll @IntRange(max = 9) int slot) throws IOException {
    Assume.that(slot != 0);
    return Store.save(slot) == slot;
  }

  @Property(tries = 30)
  void removes(@ForAll @AlphaChars @StringLength(min = 1, max = 8) String name) throws IOException {
    Store.remove(name);
  }

  @Property(tries = 30)
  boolean expires(
      @ForAll @IntRange(min = 3650, max = 7300) int days, // propcov:precondition
      @ForAll("ages") int more) {
    return Store.expires(days) && Store.expires(more);
  }

  @Provide
  Arbitrary<Integer> ages() {
    return Arbitraries.integers()
        .greaterOrEqual(100) // propcov:precondition
        .lessOrEqual(200);
  }
}
