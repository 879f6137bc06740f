package dev.propcov.gradle;

import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.gradle.api.Project;
import org.gradle.api.file.FileSystemLocation;
import org.gradle.api.plugins.ExtraPropertiesExtension;
import org.gradle.api.provider.Provider;
import org.jspecify.annotations.Nullable;

/**
 * Collects a project's options as text, misspelt ones too, for the core to judge. The command line
 * wins over the project's block, that over its parents' blocks, and those over {@code
 * gradle.properties}.
 */
final class Options {
  private static final String PREFIX = "propcov.";
  private static final String BLOCK = "dev.propcov.block";

  private Options() {}

  /** Makes the block readable from other projects, whatever their class loader. */
  static void publish(Project project, PropcovExtension block) {
    Provider<Map<String, String>> texts = project.provider(() -> texts(block));
    project.getExtensions().getExtraProperties().set(BLOCK, texts);
  }

  static Map<String, String> of(Project project) {
    Map<String, String> options = new TreeMap<>();
    addPrefixed(options, project.getProviders().gradlePropertiesPrefixedBy(PREFIX).get());
    addBlocks(options, project);
    Map<String, String> typed = new TreeMap<>();
    addPrefixed(typed, project.getGradle().getStartParameter().getProjectProperties());
    // For a property without a value Maven gives "true", and Gradle an empty text.
    typed.replaceAll(
        (name, text) -> text.isEmpty() && PropcovExtension.isSwitch(name) ? "true" : text);
    options.putAll(typed);
    return options;
  }

  /** Empty if the option is not given. */
  static String value(Map<String, String> options, String name) {
    return options.getOrDefault(name, "").trim();
  }

  private static void addBlocks(Map<String, String> options, @Nullable Project project) {
    if (project == null) {
      return;
    }
    addBlocks(options, project.getParent());
    ExtraPropertiesExtension extra = project.getExtensions().getExtraProperties();
    Object block = extra.has(BLOCK) ? extra.get(BLOCK) : null;
    if (block instanceof Provider) {
      Map<?, ?> texts = (Map<?, ?>) ((Provider<?>) block).get();
      texts.forEach((name, text) -> options.put(name.toString(), text.toString()));
    }
  }

  private static void addPrefixed(Map<String, String> options, Map<String, String> properties) {
    properties.forEach(
        (name, text) -> {
          if (name.startsWith(PREFIX)) {
            options.put(name.substring(PREFIX.length()), text);
          }
        });
  }

  private static Map<String, String> texts(PropcovExtension block) {
    Map<String, String> texts = new TreeMap<>();
    PropcovExtension.byName(block)
        .forEach(
            (name, property) -> {
              if (property.isPresent()) {
                texts.put(name, text(property.get()));
              }
            });
    return texts;
  }

  private static String text(Object value) {
    if (value instanceof Provider) {
      Object provided = ((Provider<?>) value).getOrNull();
      return provided == null ? "" : text(provided);
    }
    if (value instanceof FileSystemLocation) {
      File file = ((FileSystemLocation) value).getAsFile();
      return file.getPath();
    }
    if (value instanceof Iterable && !(value instanceof Path)) {
      StringJoiner items = new StringJoiner(",");
      ((Iterable<?>) value).forEach(item -> items.add(text(item)));
      return items.toString();
    }
    return value.toString();
  }
}
