package dev.propcov.runner.guard;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The calls that have led the present thread to a checkpoint, innermost first. */
final class Callers {
  private static final String RUNNER = "dev.propcov.runner.";
  private static final String INITIALIZER = "<clinit>";

  private final List<StackTraceElement> frames = new ArrayList<>();
  private final Set<String> project;

  /** {@code project} holds the internal names of the project's classes. */
  Callers(Set<String> project) {
    this.project = project;
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (!frames.isEmpty() || !frame.getClassName().startsWith(RUNNER + "guard.")) {
        frames.add(frame);
      }
    }
  }

  /** Whether the runner itself wants the effect, as when it writes its results. */
  boolean isRunner() {
    for (StackTraceElement frame : frames) {
      String name = frame.getClassName();
      if (!isJdk(name) || name.startsWith("java.lang.reflect.")) {
        return name.startsWith(RUNNER);
      }
    }
    return false;
  }

  /** Whether the JDK itself has called into this package of its own. */
  boolean isJdkCalling(String packageName) {
    for (StackTraceElement frame : frames) {
      String name = frame.getClassName();
      if (!name.startsWith(packageName)) {
        return isJdk(name) && !name.contains(".reflect.") && !name.contains(".invoke.");
      }
    }
    return false;
  }

  boolean passThrough(String className, String method) {
    return frames.stream()
        .anyMatch(it -> it.getClassName().equals(className) && it.getMethodName().equals(method));
  }

  @Nullable StackTraceElement innermostInProject() {
    return frames.stream().filter(this::isInProject).findFirst().orElse(null);
  }

  /** The library's class whose static initializer has the effect, with no project code between. */
  @Nullable String libraryInitializer() {
    for (StackTraceElement frame : frames) {
      if (isInProject(frame)) {
        return null;
      }
      if (frame.getMethodName().equals(INITIALIZER)) {
        return frame.getClassName();
      }
    }
    return null;
  }

  boolean isInInitializer() {
    return frames.stream().anyMatch(frame -> frame.getMethodName().equals(INITIALIZER));
  }

  private boolean isInProject(StackTraceElement frame) {
    return project.contains(frame.getClassName().replace('.', '/'));
  }

  private static boolean isJdk(String name) {
    return name.startsWith("java.") || name.startsWith("jdk.") || name.startsWith("sun.");
  }
}
