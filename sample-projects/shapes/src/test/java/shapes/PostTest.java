package shapes;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.UUID;
import net.jqwik.api.*;
import net.jqwik.api.constraints.IntRange;
import shapes.Post.*;

class PostTest {
  @Retention(RetentionPolicy.RUNTIME)
  @IntRange(min = 0, max = 100)
  @interface Narrow {}

  @Provide
  Arbitrary<Speed> usual() {
    return Arbitraries.of(Speed.SLOW, Speed.FAST);
  }

  @Provide
  Arbitrary<List<Speed>> usuals() {
    return usual().list().ofMaxSize(4);
  }

  @Property
  void speeds(@ForAll("usuals") List<Speed> speeds) {
    Post.bySpeeds(speeds);
  }

  @Property
  void days(@ForAll("usual") Speed speed) {
    Post.byDays(speed);
  }

  @Provide
  Arbitrary<String> home() {
    return Arbitraries.just("DE");
  }

  @Property
  void countries(@ForAll("home") String code) {
    Post.byCountry(code);
  }

  @Provide
  Arbitrary<Integer> tens() {
    return Arbitraries.integers().between(0, 500).map(tens -> tens * 10);
  }

  @Property
  boolean weights(@ForAll("tens") int grams) {
    return Post.byGrams(grams) == 1 || grams > -1_000_000; // It fails where tens() overflows.
  }

  @Provide
  Arbitrary<Integer> agreedTens() {
    return Arbitraries.integers()
        .between(0, 500) // propcov:precondition
        .map(tens -> tens * 10);
  }

  @Property
  void agreedWeights(@ForAll("agreedTens") int grams) {
    Post.byGrams(grams);
  }

  @Provide
  Arbitrary<Item> letters() {
    return Arbitraries.integers().between(1, 50).map(Letter::new);
  }

  @Property
  void items(@ForAll("letters") Item item) {
    Post.byItem(item);
  }

  @Property
  void composed(@ForAll @Narrow int width) {
    Post.byWidth(width);
  }

  @Provide
  Arbitrary<Integer> sums(
      @ForAll @IntRange(max = 60) int left,
      @ForAll @IntRange(max = 70) int right) { // propcov:precondition
    return Arbitraries.create(() -> left + right);
  }

  @Property
  void provided(@ForAll("sums") Number width) {
    Post.byWidth(width.intValue());
  }

  @Property
  void sampled(@ForAll boolean unused) {
    Post.byWidth(Arbitraries.integers().between(0, 60).sample());
  }

  @Provide
  Arbitrary<Box> boxes() {
    return Arbitraries.of(new Box(1), new Box(2));
  }

  @Provide
  Arbitrary<String> ids() {
    return Arbitraries.integers().map(unused -> UUID.randomUUID().toString());
  }

  @Property
  void boxed(@ForAll("boxes") Box box, @ForAll("ids") String id) {
    Post.byBox(box, id);
  }
}
