package dev.propcov.host;

import com.grack.nanojson.JsonArray;
import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonWriter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A request, or an object within one. The core checks names and types. */
public final class Fields {
  private final JsonObject json;

  public Fields() {
    this(new JsonObject());
  }

  private Fields(JsonObject json) {
    this.json = json;
  }

  /** Reads what {@link #save} wrote. */
  public static Fields load(Path file) throws IOException {
    return new Fields(Json.read(Files.readAllBytes(file)));
  }

  /** Writes the fields down, for another step of the build. */
  public void save(Path file) throws IOException {
    Files.write(file, Json.write(json));
  }

  /**
   * Sets a field, unless the value is null.
   *
   * @param value a string, boolean, number, {@link File}, {@link Path} or {@code Fields}, or a map
   *     or iterable of such; a path is made absolute, and a null in a map is kept
   */
  public Fields set(String name, @Nullable Object value) {
    if (value != null) {
      json.put(name, convert(value));
    }
    return this;
  }

  /** The object that a field holds; empty if it is not set. */
  public Fields object(String name) {
    return new Fields(json.getObject(name, new JsonObject()));
  }

  /** Each field's value as text. */
  public Map<String, String> texts() {
    Map<String, String> texts = new TreeMap<>();
    json.forEach((name, value) -> texts.put(name, String.valueOf(value)));
    return texts;
  }

  /** As JSON. */
  @Override
  public String toString() {
    return JsonWriter.string(json);
  }

  public JsonObject toJson() {
    return json;
  }

  private static @Nullable Object convert(@Nullable Object value) {
    if (value instanceof Fields) {
      return ((Fields) value).json;
    }
    if (value instanceof File) {
      return ((File) value).getAbsolutePath();
    }
    if (value instanceof Path) {
      return ((Path) value).toAbsolutePath().toString();
    }
    if (value instanceof Map) {
      JsonObject object = new JsonObject();
      ((Map<?, ?>) value).forEach((key, item) -> object.put(key.toString(), convert(item)));
      return object;
    }
    if (value instanceof Iterable) {
      JsonArray array = new JsonArray();
      ((Iterable<?>) value).forEach(item -> array.add(convert(item)));
      return array;
    }
    return value;
  }
}
