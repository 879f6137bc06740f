package dev.propcov.host;

import static java.util.stream.Collectors.toList;

import com.grack.nanojson.JsonObject;
import java.io.File;
import java.util.List;
import java.util.Map;

/** Turns the order to start a process into a command that means the same on every system. */
final class Commands {
  private Commands() {}

  static ProcessBuilder of(JsonObject order, boolean windows) {
    List<String> arguments =
        order.getArray("arguments").stream()
            .map(argument -> windows ? escapeQuotes(argument.toString()) : argument.toString())
            .collect(toList());
    ProcessBuilder command =
        new ProcessBuilder(arguments)
            .directory(new File(order.getString("directory")))
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(new File(order.getString("output"))));
    Map<String, String> environment = command.environment();
    for (Map.Entry<String, Object> change : order.getObject("environment").entrySet()) {
      String name = change.getKey();
      // To Windows PATH is Path, but not to this map.
      environment.keySet().removeIf(old -> windows ? old.equalsIgnoreCase(name) : old.equals(name));
      if (change.getValue() != null) {
        environment.put(name, change.getValue().toString());
      }
    }
    return command;
  }

  /** Java puts quotes around an argument for Windows, but leaves those inside it as they are. */
  private static String escapeQuotes(String argument) {
    return argument.replaceAll("(\\\\*)\"", "$1$1\\\\\"");
  }
}
