package dev.propcov.gradle;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.provider.Provider;
import org.gradle.api.services.BuildService;
import org.gradle.api.services.BuildServiceParameters;

/**
 * The modules of this build as JSON, by the path of the task that described each. They stay in
 * memory, since they hold the tests' environment and system properties.
 */
public abstract class Descriptions
    implements BuildService<BuildServiceParameters.None>, Supplier<Map<String, String>> {
  private final Map<String, String> byTask = new ConcurrentHashMap<>();

  /** The type is the JDK's, because each project may load the plugin's classes for itself. */
  static Provider<? extends Supplier<Map<String, String>>> sharedWith(Task task, Project project) {
    Provider<Descriptions> service =
        project
            .getGradle()
            .getSharedServices()
            .registerIfAbsent("dev.propcov.descriptions", Descriptions.class, it -> {});
    task.usesService(service);
    return service;
  }

  @Override
  public Map<String, String> get() {
    return byTask;
  }
}
