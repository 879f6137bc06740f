package dev.propcov.runner.mutate.line;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonObject;
import dev.propcov.runner.observe.Parts;
import dev.propcov.runner.observe.Sketch;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * What a test was handed in one run, as far as a caller can see it: values, the contents of the
 * JDK's containers, and the fields that are public or have a getter. A brief sight has only a
 * checksum, and a detailed one can say where two differ.
 */
final class Sight {
  static final String CALLED = "is called";

  private static final int MAX_PARTS = 20_000;
  private static final int MAX_DEPTH = 6;
  private static final int MAX_TEXT = 80;

  /** One thing that was seen. */
  private static final class Part {
    final Outputs.@Nullable Site site;
    final String what;
    final long sum;
    final String text;

    Part(Outputs.@Nullable Site site, String what, long sum, String text) {
      this.site = site;
      this.what = what;
      this.sum = sum;
      this.text = text;
    }
  }

  long sum;

  private final Visible visible;

  /** By the call, its number among its like, and the path into the value. Null in a brief one. */
  private final @Nullable Map<String, Part> parts;

  private final Map<String, Integer> calls = new HashMap<>();
  private Outputs.@Nullable Site site;
  private String call = "";
  private String callKey = "";
  private int count;

  Sight(Visible visible, boolean isDetailed) {
    this.visible = visible;
    parts = isDetailed ? new LinkedHashMap<>() : null;
  }

  /** For a call that the main code makes, {@code at} is the test's that led to it. */
  void begin(Outputs.Site at, String name, String callee) {
    site = at;
    call = name;
    sum = sum * 31 + name.hashCode() + callee.hashCode();
    if (parts != null) {
      String key = name + callee + at.testClass + at.line;
      callKey = key + calls.merge(key, 1, Integer::sum);
    }
  }

  /** Says how the call ended. */
  void note(String text) {
    add(call, text.hashCode(), text);
  }

  /** {@code form} names the value, with the call in the place of {@code %s}. */
  void see(String form, @Nullable Object value) {
    try {
      walk(parts == null ? "" : form.replace("%s", call), value, 0);
    } catch (RuntimeException changedByAnotherThread) {
      count = MAX_PARTS;
    }
  }

  private void add(String what, long own, String text) {
    sum = (Long.rotateLeft(sum, 23) + own + 1) * 0x9E3779B97F4A7C15L;
    if (parts != null) {
      parts.put(callKey + what, new Part(site, what, own, text));
    }
  }

  private void walk(String path, @Nullable Object value, int depth) {
    if (++count > MAX_PARTS || depth > MAX_DEPTH) {
      return;
    }
    if (value == null || Parts.isAtom(value)) {
      long own = value == null ? 0 : checksumOfAtom(value);
      add(path, own, parts == null ? "" : Sketch.of(value, MAX_TEXT));
      return;
    }
    Collection<?> elements = elementsOf(value);
    if (elements == null) {
      walkObject(path, value, depth);
    } else if (isUnordered(value)) {
      walkUnordered(path, value, elements, depth);
    } else {
      add(path, elements.size(), parts == null ? "" : sketch(value, elements));
      int index = 0;
      for (Object element : elements) {
        if (count > MAX_PARTS) {
          return;
        }
        walk(parts == null ? "" : path + "[" + index++ + "]", element, depth + 1);
      }
    }
  }

  private static long checksumOfAtom(Object atom) {
    if (atom instanceof Long || atom instanceof Integer) {
      return ((Number) atom).longValue() * 2 + 1;
    }
    return (atom instanceof Enum ? ((Enum<?>) atom).name() : atom.toString()).hashCode() * 2L + 1;
  }

  private void walkObject(String path, Object value, int depth) {
    Class<?> type = value.getClass();
    Map<Field, String> fields = visible.get(type);
    // Which hidden class stands behind an interface is a private matter.
    boolean isNamed =
        Modifier.isPublic(type.getModifiers())
            && !type.isSynthetic()
            && (!fields.isEmpty() || value instanceof Throwable);
    String name = isNamed ? type.getName() : "";
    add(path, name.hashCode() + 2L, isNamed ? "a " + type.getSimpleName() : "an object");
    for (Map.Entry<Field, String> field : fields.entrySet()) {
      String inner = parts == null ? "" : path + "." + field.getValue();
      walk(inner, Snapshots.read(field.getKey(), value), depth + 1);
    }
  }

  private void walkUnordered(String path, Object value, Collection<?> elements, int depth) {
    long all = elements.size();
    for (Object element : elements) {
      Sight inner = new Sight(visible, false);
      inner.count = count;
      inner.walk("", element, depth + 1);
      count = inner.count;
      all += inner.sum;
    }
    if (count <= MAX_PARTS) {
      add(path, all, parts == null ? "" : sketch(value, elements));
    }
  }

  private static String sketch(Object value, Collection<?> elements) {
    Object plain = Parts.elements(value) == null ? new ArrayList<>(elements) : value;
    String text = Sketch.of(plain, MAX_TEXT);
    return text.length() <= MAX_TEXT || isUnordered(value) ? text : "a list of " + elements.size();
  }

  private static @Nullable Collection<?> elementsOf(Object value) {
    Collection<?> elements = Parts.elements(value);
    if (elements != null || !value.getClass().getName().startsWith("java.util.Collections$Unmod")) {
      return elements;
    }
    if (value instanceof Map.Entry) {
      List<@Nullable Object> pair = new ArrayList<>();
      Map.Entry<?, ?> entry = (Map.Entry<?, ?>) value;
      Collections.addAll(pair, entry.getKey(), entry.getValue());
      return pair;
    }
    return value instanceof Map
        ? ((Map<?, ?>) value).entrySet()
        : value instanceof Collection ? (Collection<?>) value : null;
  }

  private static boolean isUnordered(Object value) {
    return (value instanceof Set || value instanceof Map || value instanceof PriorityQueue)
        && !(value instanceof SortedSet || value instanceof SortedMap);
  }

  /**
   * The keys of what differs in {@code mutated}, and is the same in {@code again}, which is another
   * run like this one. A call that only one of them has counts if the main code made it.
   */
  List<String> differences(Sight mutated, Sight again) {
    Set<String> keys = new LinkedHashSet<>(parts().keySet());
    keys.addAll(mutated.parts().keySet());
    List<String> differing = new ArrayList<>();
    for (String key : keys) {
      Part own = parts().get(key);
      Part other = mutated.parts().get(key);
      Part either = own != null ? own : other;
      boolean isComparable =
          (own != null && other != null)
              || (either != null
                  && either.text.equals(CALLED)
                  && Math.max(count, mutated.count) <= MAX_PARTS);
      if (isComparable && !agrees(mutated, key) && agrees(again, key)) {
        differing.add(key);
      }
    }
    return differing;
  }

  boolean agrees(Sight other, String key) {
    Part own = parts().get(key);
    Part others = other.parts().get(key);
    return (own == null || others == null)
        ? (own == null && others == null)
        : own.sum == others.sum;
  }

  /** Its other half is {@code Difference} in the core. */
  JsonObject describe(Sight mutated, String key) {
    Part own = parts().get(key);
    Part other = mutated.parts().get(key);
    Part either = Objects.requireNonNull(own != null ? own : other);
    JsonObject json =
        Json.object()
            .add("what", either.what)
            .add("original", own == null ? "is not called" : own.text)
            .add("mutated", other == null ? "is not called" : other.text);
    Outputs.Site at = either.site;
    return at == null ? json : json.add("class", at.testClass).add("line", at.line);
  }

  private Map<String, Part> parts() {
    return Objects.requireNonNull(parts);
  }
}
