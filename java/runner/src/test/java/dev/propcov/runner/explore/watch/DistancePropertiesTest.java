package dev.propcov.runner.explore.watch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;

class DistancePropertiesTest {
  @Property(seed = "1")
  void textsAreAtNoDistanceOnlyIfEqual(
      @ForAll @StringLength(max = 3) String start, @ForAll String one, @ForAll String other) {
    assertEquals(one.equals(other), Site.distance(start + one, start + other) == 0);
    assertEquals(Site.distance(one, other), Site.distance(other, one));
  }

  @Property(seed = "1")
  void oneMoreRightCharacterBringsATextNearer(
      @ForAll @StringLength(min = 1) String wanted,
      @ForAll @IntRange int place,
      @ForAll char wrong) {
    int at = place % wanted.length();
    Assume.that(wanted.charAt(at) != wrong);
    long before = Site.distance(wanted.substring(0, at) + wrong, wanted);
    assertTrue(Site.distance(wanted.substring(0, at + 1), wanted) < before);
  }
}
