package dev.propcov.gradle;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.propcov.host.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Gives a goal all modules in one request. The core decides what it can reuse. */
@UntrackedTask(because = "The core keeps track of what is up to date")
public abstract class WholeBuildTask extends GoalTask {
  @Internal
  protected abstract Property<Supplier<Map<String, String>>> getDescriptions();

  /** The paths of the tasks that describe the modules. */
  @Internal
  protected abstract ListProperty<String> getDescribers();

  @Override
  void connect(Project project, String goal) {
    super.connect(project, goal);
    getDescriptions().set(Descriptions.sharedWith(this, project));
    getDescribers().set(project.provider(() -> describers(project)));
    dependsOn((Callable<Object>) () -> moduleTasks(project, ModuleTask.DESCRIBE));
    // Both write a module's result.
    mustRunAfter((Callable<Object>) () -> moduleTasks(project, ModuleTask.RUN));
  }

  @TaskAction
  protected void carryOut() {
    List<Fields> modules = new ArrayList<>();
    Map<String, String> jars = new TreeMap<>();
    for (String task : getDescribers().get()) {
      String json = getDescriptions().get().get().get(task);
      Fields described = Fields.parse(requireNonNull(json, "PropCov needs " + task + " to run"));
      modules.add(described.object("module"));
      jars.putAll(described.object("jars").texts());
    }
    run(new Fields().set("modules", modules), jars);
  }

  private static List<String> describers(Project project) {
    return moduleTasks(project, ModuleTask.DESCRIBE).stream().map(Task::getPath).collect(toList());
  }
}
