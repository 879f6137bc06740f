package com.example.propcov;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static java.util.Collections.singletonMap;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.propcov.extension.BuildSystem;
import dev.propcov.extension.Context;
import dev.propcov.extension.Layout;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Compiles the folders {@code main} and {@code test} against a folder of jars. */
public final class Javac implements BuildSystem {
  @Override
  public Map<String, String> properties() {
    return singletonMap("Libraries", "lib");
  }

  @Override
  public String outputFolder() {
    return "out";
  }

  @Override
  public void clean(Context context) throws IOException {
    for (Path file : files(context.directory().resolve(outputFolder()), ".class")) {
      Files.delete(file);
    }
  }

  @Override
  public void build(Context context) throws IOException, InterruptedException {
    List<Path> classPath = new ArrayList<>(libraries(context));
    for (String part : asList("main", "test")) {
      Path output = Files.createDirectories(output(context, part));
      classPath.add(output);
      List<String> command = new ArrayList<>(asList("javac", "-d", output.toString(), "-cp"));
      command.add(classPath.stream().map(Path::toString).collect(joining(File.pathSeparator)));
      command.addAll(context.options());
      files(context.directory().resolve(part), ".java").forEach(it -> command.add(it.toString()));
      context.run(context.directory(), command);
    }
  }

  @Override
  public Layout describe(Context context) throws IOException {
    return Layout.of(
        singletonList(output(context, "main")),
        singletonList(output(context, "test")),
        libraries(context),
        asList(context.directory().resolve("main"), context.directory().resolve("test")));
  }

  private Path output(Context context, String part) {
    return context.directory().resolve(outputFolder()).resolve(part);
  }

  private static List<Path> libraries(Context context) throws IOException {
    return files(context.directory().resolve(context.property("Libraries")), ".jar");
  }

  private static List<Path> files(Path folder, String ending) throws IOException {
    try (Stream<Path> files = Files.isDirectory(folder) ? Files.walk(folder) : Stream.empty()) {
      return files.filter(it -> it.toString().endsWith(ending)).sorted().collect(toList());
    }
  }
}
