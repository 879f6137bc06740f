package dev.propcov.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonArray;
import com.eclipsesource.json.JsonObject;
import com.eclipsesource.json.JsonValue;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object on its way to or from the core, which checks names and types. A field that is null
 * reads as one that is not set.
 */
public final class Fields {
  private final JsonObject json;

  public Fields() {
    this(new JsonObject());
  }

  private Fields(JsonObject json) {
    this.json = json;
  }

  /** With one field, which is there even if the value is null. */
  static Fields of(String name, @Nullable Object value) {
    return new Fields(new JsonObject().add(name, convert(value)));
  }

  /** Reads what {@link #save} wrote. */
  public static Fields load(Path file) throws IOException {
    return parse(Files.readAllBytes(file));
  }

  /** Reads what {@link #toString} gave. */
  public static Fields parse(String text) {
    return new Fields(Json.parse(text).asObject());
  }

  /** Writes the fields down, for another step of the build. */
  public void save(Path file) throws IOException {
    Files.write(file, toBytes());
  }

  /**
   * Sets a field, unless the value is null.
   *
   * @param value a string, boolean, whole number, {@link File}, {@link Path} or {@code Fields}, or
   *     a map or iterable of such; a path is made absolute, and a null in a map is kept
   */
  public Fields set(String name, @Nullable Object value) {
    if (value != null) {
      json.set(name, convert(value));
    }
    return this;
  }

  public boolean has(String name) {
    return !get(name).isNull();
  }

  /** Empty if the field is not set. */
  public String text(String name) {
    return has(name) ? get(name).asString() : "";
  }

  /** The field must be set. */
  public long number(String name) {
    return get(name).asLong();
  }

  /** The texts in a field that holds a list. */
  public List<String> list(String name) {
    return strings(get(name));
  }

  /** The same, for a list of lists. */
  List<List<String>> lists(String name) {
    return get(name).asArray().values().stream().map(Fields::strings).collect(toList());
  }

  /** The object that a field holds; empty if it is not set. */
  public Fields object(String name) {
    return has(name) ? new Fields(get(name).asObject()) : new Fields();
  }

  /** Also of the fields that are null. */
  List<String> names() {
    return json.names();
  }

  /** Each field's value as text. */
  public Map<String, String> texts() {
    Map<String, String> texts = new TreeMap<>();
    for (JsonObject.Member member : json) {
      JsonValue value = member.getValue();
      texts.put(member.getName(), value.isString() ? value.asString() : value.toString());
    }
    return texts;
  }

  /** As JSON. */
  @Override
  public String toString() {
    return json.toString();
  }

  static Fields parse(byte[] json) {
    return parse(new String(json, UTF_8));
  }

  byte[] toBytes() {
    return toString().getBytes(UTF_8);
  }

  private JsonValue get(String name) {
    JsonValue value = json.get(name);
    return value == null ? Json.NULL : value;
  }

  private static List<String> strings(JsonValue array) {
    return array.asArray().values().stream().map(JsonValue::asString).collect(toList());
  }

  private static JsonValue convert(@Nullable Object value) {
    if (value == null) {
      return Json.NULL;
    }
    if (value instanceof Fields) {
      return ((Fields) value).json;
    }
    if (value instanceof Boolean) {
      return Json.value((Boolean) value);
    }
    if (value instanceof Number) {
      return Json.value(((Number) value).longValue());
    }
    if (value instanceof File) {
      return Json.value(((File) value).getAbsolutePath());
    }
    if (value instanceof Path) {
      return Json.value(((Path) value).toAbsolutePath().toString());
    }
    if (value instanceof Map) {
      JsonObject object = new JsonObject();
      ((Map<?, ?>) value).forEach((key, item) -> object.add(key.toString(), convert(item)));
      return object;
    }
    if (value instanceof Iterable) {
      JsonArray array = new JsonArray();
      ((Iterable<?>) value).forEach(item -> array.add(convert(item)));
      return array;
    }
    return Json.value(value.toString());
  }
}
