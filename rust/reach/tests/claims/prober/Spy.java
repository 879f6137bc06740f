/** A value of the project's, which reports each call that a library makes on it. */
public class Spy implements Comparable<Object> {
  /**
   * How a value came into a call.
   *
   * @param place "self", "result" for what is given to the result, or the position of an argument
   * @param variable the type variable that it stands for, or "-"
   * @param isComputed whether a callback returned it
   */
  record Origin(Trial trial, String place, String variable, boolean isComputed) {
    Origin as(Wanted type) {
      return new Origin(trial, place, type.variable(), isComputed);
    }

    Origin computed() {
      return new Origin(trial, place, variable, true);
    }

    /** {@code view} is the interface through which it was called, if its type does not say so. */
    void called(String method, String view) {
      trial.called(method, this, view);
    }
  }

  final transient Origin origin;
  private final int id;

  Spy(Origin origin, int id) {
    this.origin = origin;
    this.id = id;
  }

  public String getKind() {
    origin.called("getKind", "Object");
    return "kind";
  }

  @Override
  public boolean equals(Object other) {
    origin.called("equals", "Object");
    return origin.trial().compared(other instanceof Spy spy && id == spy.id);
  }

  @Override
  public int hashCode() {
    origin.called("hashCode", "Object");
    return 0;
  }

  @Override
  public String toString() {
    origin.called("toString", "Object");
    return "kind";
  }

  @Override
  public int compareTo(Object other) {
    origin.called("compareTo", "Object");
    return other instanceof Spy spy ? 7 * (id - spy.id) : 0;
  }

  /** One with more interfaces than its type asks for, which shows who casts it. */
  public static final class Wide extends Spy
      implements java.util.Formattable, Iterable<Object>, java.util.Map.Entry<Object, Object> {
    Wide(Origin origin, int id) {
      super(origin, id);
    }

    @Override
    public void formatTo(java.util.Formatter formatter, int flags, int width, int precision) {
      origin.called("formatTo", "java/util/Formattable");
    }

    @Override
    public java.util.Iterator<Object> iterator() {
      origin.called("iterator", "java/lang/Iterable");
      return java.util.Collections.emptyIterator();
    }

    @Override
    public Object getKey() {
      origin.called("getKey", "java/util/Map$Entry");
      return "kind";
    }

    @Override
    public Object getValue() {
      origin.called("getValue", "java/util/Map$Entry");
      return "kind";
    }

    @Override
    public Object setValue(Object value) {
      origin.called("setValue", "java/util/Map$Entry");
      return "kind";
    }
  }
}
