package dev.propcov.gradle;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.logging.Logging;
import org.gradle.api.provider.Provider;
import org.gradle.api.services.BuildService;
import org.gradle.api.services.BuildServiceParameters;

/**
 * Keeps other builds away from the results, from this build's first task of PropCov to its end. The
 * core locks for one task at a time, and between two tasks another build could replace a result.
 */
public abstract class BuildLock implements BuildService<BuildLock.Parameters>, AutoCloseable {
  /** Where the lock is. */
  public interface Parameters extends BuildServiceParameters {
    RegularFileProperty getFile();
  }

  private final FileChannel channel;

  /** Waits until it has the lock. */
  public BuildLock() throws IOException {
    Path file = getParameters().getFile().get().getAsFile().toPath();
    Files.createDirectories(file.getParent());
    channel = FileChannel.open(file, CREATE, WRITE);
    if (channel.tryLock() == null) {
      Logging.getLogger(BuildLock.class)
          .warn("Waiting for another run of PropCov, which is using {}", file.getParent());
      channel.lock();
    }
  }

  /** The task takes the lock before Gradle decides whether it is up to date. */
  static void holdFor(Task task, Project project) {
    Project root = project.getRootProject();
    Provider<? extends BuildService<?>> lock =
        project
            .getGradle()
            .getSharedServices()
            .registerIfAbsent(
                "dev.propcov.lock",
                BuildLock.class,
                it ->
                    it.getParameters()
                        .getFile()
                        .set(root.getLayout().getBuildDirectory().file(".propcov-build.lock")));
    task.usesService(lock);
    task.onlyIf("it has the lock on the results", it -> lock.get() != null);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
