package com.example.propcov;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import dev.propcov.extension.Context;
import dev.propcov.extension.Coverage;
import dev.propcov.extension.Layout;
import dev.propcov.extension.MethodLines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/**
 * Reads another coverage tool, which writes to the file that the system property {@code trace.file}
 * names. A line is {@code METHOD|FILE|COVERED LINES|MISSED LINES}.
 */
public final class Trace implements Coverage {
  @Override
  public List<String> jvmArguments(Context context, String entryPoint) throws IOException {
    Files.deleteIfExists(file(context, entryPoint));
    return singletonList("-Dtrace.file=" + file(context, entryPoint));
  }

  @Override
  public Optional<Map<String, MethodLines>> read(Context context, Layout layout, String entryPoint)
      throws IOException {
    if (!Files.exists(file(context, entryPoint))) {
      return Optional.empty();
    }
    Map<String, MethodLines> methods = new TreeMap<>();
    for (String line : Files.readAllLines(file(context, entryPoint))) {
      String[] fields = line.split("\\|", -1);
      methods.put(fields[0], new MethodLines(fields[1], numbers(fields[2]), numbers(fields[3])));
    }
    return Optional.of(methods);
  }

  private static Path file(Context context, String entryPoint) {
    return context.directory().resolve(UUID.nameUUIDFromBytes(entryPoint.getBytes(UTF_8)) + ".txt");
  }

  private static List<Integer> numbers(String text) {
    return Arrays.stream(text.split(" ", -1))
        .filter(word -> !word.isEmpty())
        .map(Integer::valueOf)
        .collect(toList());
  }
}
