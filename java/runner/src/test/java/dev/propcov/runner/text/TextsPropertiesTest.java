package dev.propcov.runner.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.eclipsesource.json.Json;
import dev.propcov.runner.observe.Sketch;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class TextsPropertiesTest {
  @Property(seed = "1")
  void anyTextIsSentAsJsonInValidUtf8AndOnlyHalfPairsChange(
      @ForAll @Chars({'a', '"', '\\', '\n', 'é', '\ud83d', '\ude00'}) String text) {
    byte[] bytes = Texts.bytesOf(Json.value(text).toString());
    StringBuilder expected = new StringBuilder();
    text.codePoints()
        .forEach(
            it ->
                expected.append(
                    Character.getType(it) == Character.SURROGATE
                        ? "\\u" + Integer.toHexString(it)
                        : new String(Character.toChars(it))));
    assertEquals(expected.toString(), Json.parse(new String(bytes, UTF_8)).asString());
  }

  @Property(seed = "1")
  void aSketchIsTheValuesOwnTextUpToItsLimit(
      @ForAll @Size(max = 5) Map<Integer, @Size(max = 9) List<Long>> value,
      @ForAll @IntRange(min = 1, max = 200) int limit) {
    String whole = value.toString();
    String expected =
        whole.length() <= limit
            ? whole
            : whole.substring(0, limit) + "... (" + value.size() + " elements)";
    assertEquals(expected, Sketch.of(value, limit));
  }

  @Property(seed = "1")
  void aSketchCutsNoCharacterInHalf(
      @ForAll List<Boolean> isWide, @ForAll @IntRange(min = 1, max = 20) int limit) {
    StringBuilder text = new StringBuilder();
    isWide.forEach(wide -> text.append(wide ? "😀" : "a"));
    assertTrue(UTF_8.newEncoder().canEncode(Sketch.of(text.toString(), limit)));
  }
}
