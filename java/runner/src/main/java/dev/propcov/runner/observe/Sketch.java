package dev.propcov.runner.observe;

import com.eclipsesource.json.Json;
import dev.propcov.runner.secret.Secrets;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes a value as short text, without secrets. However large it is, only the part that is shown
 * is read.
 */
public final class Sketch {
  private static final int MARGIN = 256;

  private final StringBuilder text = new StringBuilder();
  private final int limit;
  private final @Nullable Function<Object, String> objects;

  private Sketch(int limit, @Nullable Function<Object, String> objects) {
    this.limit = limit;
    this.objects = objects;
  }

  /** Shows objects by their fields, and so runs none of the user's code. */
  public static String of(@Nullable Object value, int limit) {
    return new Sketch(limit, null).finish(value);
  }

  /** Leaves all but atoms, arrays and plain containers to {@code objects}. */
  public static String of(@Nullable Object value, int limit, Function<Object, String> objects) {
    return new Sketch(limit, objects).finish(value);
  }

  private String finish(@Nullable Object value) {
    try {
      if (value instanceof String) {
        String string = (String) value;
        text.append(Json.value(start(string, limit)));
      } else {
        add(value);
      }
    } catch (ConcurrentModificationException changedByAnotherThread) {
      text.append("...");
    }
    if (text.length() <= limit) {
      return text.toString();
    }
    text.setLength(Character.isHighSurrogate(text.charAt(limit - 1)) ? limit - 1 : limit);
    Collection<?> elements = value == null ? null : Parts.elements(value);
    if (value instanceof String) {
      return text + "... (" + ((String) value).length() + " characters)";
    }
    return text + (elements == null ? "..." : "... (" + elements.size() + " elements)");
  }

  private void add(@Nullable Object value) {
    if (value == null || Parts.isAtom(value)) {
      append(value == null ? "null" : Parts.ofAtom(value));
      return;
    }
    Collection<?> elements = Parts.elements(value);
    if (elements == null && objects != null) {
      append(objects.apply(value));
    } else if (elements == null) {
      Collection<?> fields = Parts.fields(value);
      String name = Parts.nameOf(value.getClass());
      if (fields == null) {
        append("<" + name + ">");
      } else {
        addAll(name + "(", fields, ", ", ")");
      }
    } else if (value instanceof Map) {
      addAll("{", elements, ", ", "}");
    } else if (value instanceof Map.Entry) {
      addAll("", elements, "=", "");
    } else {
      addAll(value instanceof Optional ? "Optional[" : "[", elements, ", ", "]");
    }
  }

  private void append(String part) {
    text.append(start(part, limit + 1));
  }

  /** A secret that lies across the cut is masked before it is cut. */
  private static String start(String whole, int length) {
    String masked =
        Secrets.mask(whole.substring(0, Math.min(whole.length() - MARGIN, length) + MARGIN));
    return masked.substring(0, Math.min(masked.length(), length));
  }

  private void addAll(String open, Collection<?> parts, String separator, String close) {
    text.append(open);
    String before = "";
    for (Object part : parts) {
      if (text.length() > limit) {
        return;
      }
      text.append(before);
      before = separator;
      add(part);
    }
    text.append(close);
  }
}
