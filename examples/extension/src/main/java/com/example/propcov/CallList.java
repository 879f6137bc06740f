package com.example.propcov;

import static java.util.Collections.singletonMap;

import dev.propcov.extension.AnalysisFramework;
import dev.propcov.extension.Context;
import dev.propcov.extension.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Reads another tool's call graph: a caller and a callee on each line. */
public final class CallList implements AnalysisFramework {
  @Override
  public Map<String, String> properties() {
    return singletonMap("File", "calls.txt");
  }

  @Override
  public Optional<Map<String, Set<String>>> callGraph(
      Context context, Layout layout, String entryPoint) throws IOException {
    Map<String, Set<String>> graph = new TreeMap<>();
    for (String line : Files.readAllLines(context.directory().resolve(context.property("File")))) {
      String[] call = line.trim().split("\\s+", -1);
      if (call.length == 2) {
        graph.computeIfAbsent(call[0], caller -> new TreeSet<>()).add(call[1]);
      }
    }
    return graph.containsKey(entryPoint) ? Optional.of(graph) : Optional.empty();
  }
}
