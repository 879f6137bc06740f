package dev.propcov.gradle;

import dev.propcov.host.Fields;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.gradle.api.Project;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.invocation.Gradle;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.UntrackedTask;

/** For PropCov's command line only: writes down the request that a goal would make. */
@UntrackedTask(because = "The file is new each time")
public abstract class DescribeBuildTask extends WholeBuildTask {
  @Internal
  protected abstract RegularFileProperty getFile();

  /** Applies the plugin, and adds the task to the project in which Gradle was started. */
  public static void register(Gradle gradle, File file) {
    // Gradle runs init scripts for buildSrc and included builds too.
    if (gradle.getParent() != null) {
      return;
    }
    gradle.rootProject(root -> root.getPluginManager().apply(PropcovPlugin.class));
    gradle.allprojects(
        project -> {
          if (project.getProjectDir().equals(gradle.getStartParameter().getCurrentDir())) {
            register(project, file);
          }
        });
  }

  private static void register(Project project, File file) {
    project
        .getTasks()
        .register(
            "propcovDescribeBuild",
            DescribeBuildTask.class,
            task -> {
              task.connect(project, "report");
              task.getFile().set(file);
            });
  }

  @Override
  void carryOut(Fields request, Map<String, String> jars) {
    try {
      new Fields()
          .set("request", request)
          .set("jars", jars)
          .save(getFile().get().getAsFile().toPath());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
