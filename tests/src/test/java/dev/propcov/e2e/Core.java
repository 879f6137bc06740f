package dev.propcov.e2e;

import static java.util.Arrays.asList;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import dev.propcov.host.BuildTool;
import dev.propcov.host.Fields;
import dev.propcov.host.Outcome;
import dev.propcov.host.Propcov;
import dev.propcov.host.PropcovException;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.tools.ToolProvider;

/**
 * Runs goals with no build tool, for tests of what the core decides. It compiles the sources and
 * calls the core in this JVM, with the request that Maven would make. Maven is asked for that once
 * for each sample, which must have one module and no resources; an edit of the pom has no effect.
 */
final class Core {
  private static final String ROOT = "<root>";

  /** By sample: what the goal {@code describe} wrote. */
  private static final Map<String, String> DESCRIPTIONS = new HashMap<>();

  final Project project;
  private final String description;
  private Consumer<String> listener = message -> {};

  /** The build's root folder. */
  Path root;

  Core(String sample, Path temporary) throws Exception {
    project = Project.copy(sample, temporary);
    description = describe(sample, project).replace(ROOT, inJson(project.root));
    root = project.root;
  }

  /** For the runs that start from now on. */
  void whenLogged(String text, Runnable action) {
    listener =
        message -> {
          if (message.contains(text)) {
            action.run();
          }
        };
  }

  /** The log of a run, and whether a build would go on after it. */
  static final class Run implements BuildTool {
    private final StringBuilder log = new StringBuilder();
    private final JsonObject jars;
    private final Consumer<String> listener;
    private boolean passed = true;

    private Run(JsonObject jars, Consumer<String> listener) {
      this.listener = listener;
      this.jars = jars;
    }

    Run succeeds() {
      assertTrue(passed, log::toString);
      return this;
    }

    Run fails() {
      assertFalse(passed, log::toString);
      return this;
    }

    Run says(String... texts) {
      SuggestTest.assertHolds(log.toString(), texts);
      return this;
    }

    Run doesNotSay(String... texts) {
      for (String text : texts) {
        assertFalse(log.toString().contains(text), () -> "`" + text + "` in\n" + log);
      }
      return this;
    }

    @Override
    public synchronized void log(Level level, String message) {
      if (level != Level.DEBUG) {
        log.append(message).append('\n');
        listener.accept(message);
      }
    }

    @Override
    public Path resolve(String coordinates) {
      return Paths.get(requireNonNull(jars.getString(coordinates), coordinates));
    }
  }

  /** Runs the goals, with spaces between them, until one fails. An option is {@code name=text}. */
  Run run(String goals, String... options) throws Exception {
    JsonObject described = JsonParser.object().from(description);
    JsonObject json = described.getObject("request");
    JsonObject module = json.getArray("modules").getObject(0);
    compile(module.getArray("tests").getObject(0).getObject("surefire"));
    for (JsonObject owner : asList(json, module)) {
      owner.getObject("options").remove("describeTo");
      owner.getObject("options").put("confirm", "0");
      for (String option : options) {
        String[] parts = option.split("=", 2);
        owner.getObject("options").put(parts[0], parts[1]);
      }
    }
    Fields request = new Fields();
    json.forEach(request::set);
    request.set("root", root.toString());
    Run run = new Run(described.getObject("jars"), listener);
    try {
      for (String goal : goals.split(" ", -1)) {
        Outcome outcome = Propcov.run(request.set("goal", goal), run);
        run.log(BuildTool.Level.ERROR, outcome.message());
        if (!outcome.passed()) {
          run.passed = false;
          break;
        }
      }
    } catch (PropcovException e) {
      run.log(BuildTool.Level.ERROR, e.toString());
      run.passed = false;
    }
    return run;
  }

  private void compile(JsonObject surefire) throws IOException {
    List<String> classPath = new ArrayList<>(asList(project.path("target/classes").toString()));
    surefire
        .getArray("dependencies")
        .forEach(it -> classPath.add(((JsonObject) it).getString("path")));
    compile("src/main/java", "target/classes", classPath);
    compile("src/test/java", "target/test-classes", classPath);
  }

  private void compile(String sources, String classes, List<String> classPath) throws IOException {
    List<String> arguments =
        new ArrayList<>(asList("-g", "-proc:none", "-encoding", "UTF-8", "--release", "8"));
    arguments.addAll(asList("-cp", String.join(File.pathSeparator, classPath)));
    arguments.addAll(asList("-d", Files.createDirectories(project.path(classes)).toString()));
    Project.files(project.path(sources)).forEach(file -> arguments.add(file.toString()));
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    int code =
        ToolProvider.getSystemJavaCompiler()
            .run(null, said, said, arguments.toArray(new String[0]));
    assertEquals(0, code, said.toString("UTF-8"));
  }

  private static synchronized String describe(String sample, Project project) throws Exception {
    String description = DESCRIPTIONS.get(sample);
    if (description == null) {
      Path file = project.path("../description.json").normalize();
      project.maven(Project.goal("describe"), "-Dpropcov.describeTo=" + file).succeeds();
      description = project.read("../description.json").replace(inJson(project.root), ROOT);
      DESCRIPTIONS.put(sample, description);
    }
    return description;
  }

  private static String inJson(Path path) {
    return path.toString().replace("\\", "\\\\");
  }
}
