package dev.propcov.gradle;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;

import dev.propcov.host.Fields;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.file.Directory;
import org.gradle.api.file.FileTree;
import org.gradle.api.internal.TaskOutputsEnterpriseInternal;
import org.gradle.api.model.ObjectFactory;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.CacheableTask;
import org.gradle.api.tasks.IgnoreEmptyDirectories;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.LocalState;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;

/**
 * Runs one project's properties and stores the result, which the report then judges. A result with
 * a failure is neither up to date nor cached: its cause may lie outside the task's inputs.
 */
@CacheableTask
@SuppressWarnings("JavaxInjectOnAbstractMethod") // Gradle implements them
public abstract class RunTask extends ModuleTask {
  /** The goal that this build stores the result for. */
  @Internal
  protected abstract Property<String> getGoal();

  @Inject
  protected abstract ObjectFactory getObjects();

  @OutputDirectory
  protected Provider<Directory> getResult() {
    return resultFolder();
  }

  @LocalState
  protected Provider<Directory> getWork() {
    return workFolder();
  }

  /** What the core says that the result depends on, of the goal and the options. */
  @Input
  protected String getResultKey() {
    return GradleServices.resultKey(getGoal().get(), getOptions().get());
  }

  /** Without the build's own place, so that another checkout finds the result in the cache. */
  @Input
  protected List<String> getTestSettings() {
    List<String> texts = new ArrayList<>();
    otherTests().forEach(other -> texts.add(other.describe().toString()));
    for (TestSettings settings : testSettings()) {
      texts.add(settings.javaVersion);
      texts.add(settings.describe().toString());
    }
    for (Code code : codeInUse()) {
      texts.add(new Fields().set("test", code.isTest).set("sources", code.sources).toString());
    }
    String root = getRoot().get().getAsFile().getPath().replace("\\", "\\\\");
    texts.replaceAll(text -> text.replace(root, ""));
    return texts;
  }

  /** The result holds their text. Which of them count is known once the class path is built. */
  @InputFiles
  @IgnoreEmptyDirectories
  @PathSensitive(PathSensitivity.RELATIVE)
  protected Provider<FileTree> getSources() {
    return getClassPath().getElements().map(classPath -> sourceFiles());
  }

  /** The report whose seeds are replayed, if any. */
  @InputFiles
  @PathSensitive(PathSensitivity.NONE)
  protected Provider<List<File>> getReplayed() {
    return getGoal().map(goal -> goal.equals("check") ? baseline() : emptyList());
  }

  @Override
  void connect(Project project) {
    super.connect(project);
    setDescription("Runs the properties of this project and stores the result.");
    getGoal().convention("report");
    getOutputs().upToDateWhen(task -> !((RunTask) task).failureMark().exists());
    BuildLock.holdFor(this, project);
  }

  @Override
  void prepare(Project project, List<Task> due) {
    super.prepare(project, due);
    if (due.stream().anyMatch(it -> it.getName().equals(GoalTask.nameOf("check")))) {
      getGoal().set("check");
    }
  }

  @TaskAction
  protected void run() throws IOException {
    Files.deleteIfExists(failureMark().toPath());
    Fields request =
        new Fields()
            .set("goal", getGoal().get())
            .set("name", getModuleName().get())
            .set("root", getRoot().get().getAsFile())
            .set("options", getOptions().get())
            .set("modules", singletonList(module()));
    if (!new GradleServices(getLogger(), jars()).run(request).passed()) {
      Files.createFile(failureMark().toPath());
      // Gradle's public API decides on caching only before a task runs.
      ((TaskOutputsEnterpriseInternal) getOutputs()).doNotStoreInCache();
    }
  }

  /** Not in the work folder, which other goals empty. */
  private File failureMark() {
    return getData().file("failed").get().getAsFile();
  }

  private List<File> baseline() {
    return GoalTask.baseline(getRoot().get(), getOptions().get());
  }

  private FileTree sourceFiles() {
    List<File> folders = new ArrayList<>();
    codeInUse().forEach(code -> folders.addAll(code.sources.keySet()));
    return getObjects()
        .fileCollection()
        .from(folders)
        .getAsFileTree()
        .matching(it -> it.include("**/*.java", "**/*.kt", "**/*.groovy", "**/*.scala"));
  }
}
