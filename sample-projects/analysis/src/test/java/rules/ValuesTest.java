package rules;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import net.jqwik.api.*;
import net.jqwik.api.constraints.*;

class ValuesTest {
  @Property
  boolean sizes(@ForAll @Size(max = 3) List<String> items) {
    return Values.sized(items) == 0;
  }

  @Property
  boolean loops(@ForAll @IntRange(max = 9) int n) {
    return Values.counted(n) == n;
  }

  @Property
  boolean worded(@ForAll @Size(max = 3) List<String> names, @ForAll @Size(max = 3) int[] counts) {
    int[] none = new int[counts.length / 9];
    return Values.worded(names.subList(0, names.size() / 9), none) == 0;
  }

  @Property
  boolean strings(@ForAll @IntRange(max = 9) int n) {
    return Values.named("m".concat("s"), n) == 0;
  }

  @Property
  boolean enums(@ForAll @IntRange(max = 9) int n) {
    return Values.graded(n > 9 ? Values.Level.LOW : Values.Level.MIDDLE, n) == n;
  }

  @Property
  boolean jdkConstants(@ForAll boolean either) {
    return Values.timed(either ? TimeUnit.SECONDS : TimeUnit.HOURS, 0.5, 7) == 0;
  }

  @Property
  boolean neverNull(@ForAll String text) {
    return Values.length(text) >= 0;
  }

  @Property
  boolean markedNullable(@ForAll @WithNull(0.0) String text) {
    return Values.length(text) >= 0;
  }

  @Property
  boolean seenNull(@ForAll("sometimesNull") String text) {
    return Values.length(text) >= 0;
  }

  @Provide
  Arbitrary<String> sometimesNull() {
    return Arbitraries.of("a", null);
  }

  @Property
  boolean presentOptional(@ForAll int n) {
    return Values.orZero(Optional.of(n)) == n;
  }

  @Property
  boolean anyOptional(@ForAll("present") Optional<Integer> n) {
    return Values.orZero(n) == 1;
  }

  @Provide
  Arbitrary<Optional<Integer>> present() {
    return Arbitraries.just(Optional.of(1));
  }

  @Property
  boolean types(@ForAll long n) {
    return Values.kind(n) == 1;
  }
}
