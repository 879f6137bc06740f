package shelves;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class ShelfTest {
  @Property
  boolean holdsItsBooks(
      @ForAll @Size(min = 1, max = 9) List<@IntRange(min = 1, max = 9) Integer> widths) {
    Shelf shelf = new Shelf(widths.stream().mapToInt(Integer::intValue).toArray());
    return shelf.length(new Shelf.Tight()) >= widths.size();
  }

  /** Fails at once, and reaches no main code. */
  @Property(tries = 20)
  boolean fails(@ForAll int width) {
    throw new AssertionError("<too wide> \u0000 & more");
  }
}
