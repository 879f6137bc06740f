package dev.propcov.e2e;

import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A report folder as a script would read it, at the time when this was made. */
final class Report {
  final Path folder;

  /** The entries of {@code report.json}, each with the keys of its detail file added. */
  final List<JsonObject> properties = new ArrayList<>();

  Report(Path folder) throws IOException {
    this.folder = folder;
    for (Object item : read("report.json").getArray("properties")) {
      JsonObject property = read(((JsonObject) item).getString("detail"));
      property.putAll((JsonObject) item);
      properties.add(property);
    }
  }

  /** The one property called {@code method} or {@code SimpleClass.method}, less its spaces. */
  JsonObject property(String name) {
    List<JsonObject> found =
        properties.stream().filter(it -> answersTo(it, name)).collect(toList());
    assertEquals(1, found.size(), "properties called " + name);
    return found.get(0);
  }

  /** {@code method=status} for each property of this run, sorted, with spaces between them. */
  String statuses() {
    List<String> statuses = new ArrayList<>();
    properties.stream()
        .filter(it -> !it.has("kept"))
        .forEach(it -> statuses.add(method(it) + "=" + it.getString("status")));
    statuses.sort(null);
    return String.join(" ", statuses);
  }

  List<JsonObject> withoutTimes() {
    properties.forEach(property -> property.remove("millis"));
    return properties;
  }

  JsonObject read(String name) throws IOException {
    try (Reader reader = Files.newBufferedReader(folder.resolve(name))) {
      return JsonParser.object().from(reader);
    } catch (JsonParserException e) {
      throw new IOException(name, e);
    }
  }

  private static boolean answersTo(JsonObject property, String name) {
    String owner = property.getString("id").replaceFirst("#.*", "").replaceFirst(".*[.$]", "");
    return name.equals(method(property)) || name.equals(owner + "." + method(property));
  }

  private static String method(JsonObject property) {
    return property.getString("id").replaceAll(".*#|\\(.*| ", "");
  }
}
