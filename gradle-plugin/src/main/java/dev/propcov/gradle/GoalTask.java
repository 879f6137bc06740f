package dev.propcov.gradle;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;

import dev.propcov.host.Fields;
import dev.propcov.host.Outcome;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.file.Directory;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.model.ObjectFactory;
import org.gradle.api.provider.MapProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.VerificationException;
import org.gradle.work.DisableCachingByDefault;

/**
 * A goal of the core, for a project and those below it. It stands down if a project above has the
 * same task due, so a build writes one report.
 */
@DisableCachingByDefault(because = "Each subclass decides")
public abstract class GoalTask extends DefaultTask {
  /** Where the report is written: {@code build/propcov} unless it is set. */
  @OutputDirectory
  public abstract DirectoryProperty getReportFolder();

  @Input
  protected abstract Property<String> getGoal();

  @Input
  protected abstract Property<String> getProjectName();

  @Input
  protected abstract MapProperty<String, String> getOptions();

  /** Whether there are projects above this one, which the task does not see. */
  @Input
  protected abstract Property<Boolean> getPartial();

  @Internal
  protected abstract DirectoryProperty getRoot();

  @Internal
  protected abstract Property<Boolean> getDoneAbove();

  @Inject
  @SuppressWarnings("JavaxInjectOnAbstractMethod") // Gradle implements it
  protected abstract ObjectFactory getObjects();

  static String nameOf(String goal) {
    return "propcov" + Character.toUpperCase(goal.charAt(0)) + goal.substring(1);
  }

  /** The file or folder that the option names; none if it is not given. */
  static List<File> baseline(Directory root, Map<String, String> options) {
    String path = Options.value(options, "baseline");
    return path.isEmpty() ? emptyList() : singletonList(root.file(path).getAsFile());
  }

  /** The tasks of that name in the project and below it. */
  static List<Task> moduleTasks(Project project, String name) {
    List<Task> tasks = new ArrayList<>();
    for (Project each : project.getAllprojects()) {
      // By its path, so that a build that configures on demand configures the project.
      Task task = project.getTasks().findByPath(ModuleTask.path(each, name));
      if (task != null) {
        tasks.add(task);
      }
    }
    return tasks;
  }

  void connect(Project project, String goal) {
    getGoal().set(goal);
    getProjectName().set(project.getName());
    getPartial().set(!project.getPath().equals(":"));
    getRoot().set(project.getRootDir());
    getReportFolder().convention(project.getLayout().getBuildDirectory().dir("propcov"));
    getOptions().set(project.provider(() -> Options.of(project)));
    getDoneAbove().set(project.provider(() -> isDueAbove(project)));
    onlyIf("no project above reports", task -> !((GoalTask) task).getDoneAbove().get());
    BuildLock.holdFor(this, project);
  }

  /** Completes the request, carries it out, and fails the task as the verdict says. */
  void run(Fields request, Map<String, String> jars) {
    request
        .set("goal", getGoal().get())
        .set("name", getProjectName().get())
        .set("root", getRoot().get().getAsFile())
        .set("reportFolder", getReportFolder().get().getAsFile())
        .set("partial", getPartial().get())
        .set("options", getOptions().get());
    carryOut(request, jars);
  }

  void carryOut(Fields request, Map<String, String> jars) {
    Outcome outcome =
        new GradleServices(getLogger(), jars).listingProblems(getObjects()).run(request);
    if (!outcome.passed()) {
      throw new VerificationException(outcome.message());
    }
  }

  private boolean isDueAbove(Project project) {
    for (Project above = project.getParent(); above != null; above = above.getParent()) {
      if (project.getGradle().getTaskGraph().hasTask(ModuleTask.path(above, getName()))) {
        return true;
      }
    }
    return false;
  }
}
