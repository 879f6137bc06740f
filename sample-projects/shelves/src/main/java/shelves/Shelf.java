package shelves;

import java.util.Iterator;

/** The widths of some books. */
public final class Shelf implements Iterable<Integer> {
  private static final int ROOM = Integer.getInteger("room", 100);

  private final int[] widths;

  public Shelf(int[] widths) {
    if (widths.length > ROOM) {
      throw new IllegalArgumentException(complaint(widths.length));
    }
    this.widths = widths;
  }

  private static String complaint(int books) {
    return books + " books do not fit";
  }

  public int length(Gap gap) {
    int sum = 0;
    for (int width : this) {
      if (width > 50) {
        sum -= saved(width);
      }
      sum += width + gap.after(width);
    }
    return sum;
  }

  private static int saved(int width) {
    int lying = width / 2;
    return width - lying;
  }

  @Override
  public Iterator<Integer> iterator() {
    return new Books();
  }

  private final class Books implements Iterator<Integer> {
    private int position;

    @Override
    public boolean hasNext() {
      return position < widths.length;
    }

    @Override
    public Integer next() {
      return widths[position++];
    }
  }

  public interface Gap {
    int after(int width);
  }

  public static final class Tight implements Gap {
    @Override
    public int after(int width) {
      return 0;
    }
  }

  public static final class Loose implements Gap {
    @Override
    public int after(int width) {
      return width / 10;
    }
  }
}
