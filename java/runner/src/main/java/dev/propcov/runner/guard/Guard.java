package dev.propcov.runner.guard;

import com.eclipsesource.json.JsonObject;
import dev.propcov.runner.secret.SecretFiles;
import dev.propcov.runner.weave.Locations;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps foreign code, which is what no ordinary test run would run, from changing the world outside
 * this JVM. While it is off it changes nothing, and learns what the tests do. While it is on it
 * stops all else before it happens, on every thread.
 *
 * <p>It stops accidents, and is no defence against hostile code.
 */
public final class Guard {
  private static final Checkpoint[] CHECKPOINTS = Checkpoint.values();
  private static final Policy POLICY = new Policy();

  /** Set while a thread is in the guard, whose own calls pass the checkpoints too. */
  private static final ThreadLocal<Boolean> INSIDE = new ThreadLocal<>();

  private static volatile @Nullable Guard installed;
  private static volatile String obstacle = "it was not set up";

  private final FileRules files;
  private final Checks checks;
  private final Inspection inspection;

  private Guard(Instrumentation instrumentation, GuardPlan plan)
      throws IOException, ReflectiveOperationException, UnmodifiableClassException {
    List<Path> temporary = new ArrayList<>();
    for (String folder : plan.temporaryFolders) {
      temporary.add(RealPaths.target(RealPaths.of(folder)));
    }
    JdkAccess jdk = new JdkAccess(instrumentation);
    JdkWeaver weaver = new JdkWeaver();
    files = new FileRules(POLICY, temporary);
    checks = new Checks(POLICY, jdk, files, new SecretFiles(RealPaths.of(plan.project)));
    inspection = new Inspection(weaver, jdk);
    jdk.setHook(this::pass);
    weaver.install(instrumentation);
    instrumentation.addTransformer(new ProjectClasses(Locations.of(plan.projectClasses)));
  }

  /** Places the hooks, and leaves the guard off. If that fails, {@link #switchOn} says why. */
  public static void install(Instrumentation instrumentation, GuardPlan plan) {
    try {
      installed = new Guard(instrumentation, plan);
    } catch (Exception | LinkageError | InternalError e) {
      obstacle = e.toString();
    }
  }

  public static void allow(GuardPlan plan) {
    POLICY.allow(plan.allowedKinds, plan.permits);
  }

  /** Returns null, or else why no foreign code may run in this JVM. */
  public static @Nullable String switchOn() {
    Guard guard = installed;
    if (guard == null) {
      return obstacle;
    }
    try {
      guard.inspection.run();
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      return e.getMessage() == null ? e.toString() : e.getMessage();
    }
    POLICY.isOn = true;
    return null;
  }

  public static void switchOff() {
    POLICY.isOn = false;
  }

  /** Whether an effect has been stopped that nobody has taken note of yet. */
  public static boolean hasBlocked() {
    return POLICY.hasBlocked();
  }

  /** The first effect that has been stopped since the last one was taken. */
  public static @Nullable Effect takeBlocked() {
    return POLICY.hasBlocked() ? POLICY.takeBlocked() : null;
  }

  /** Whether the guard has caused a failure, now or by stopping a class's initializer earlier. */
  public static boolean hasCaused(@Nullable Throwable thrown) {
    return POLICY.hasCaused(thrown);
  }

  /**
   * What the guard has learned or stopped since the last call, or null. Its other half is {@code
   * Effects} in the core.
   */
  public static @Nullable JsonObject takeNews() {
    Guard guard = installed;
    if (guard != null) {
      guard.files.permitWhatRemains();
    }
    return POLICY.takeNews();
  }

  /**
   * For the runner's writing of its results, which would take a tenth of a quick test's time to
   * check.
   */
  public static void unwatched(Runnable writing) {
    boolean wasInside = INSIDE.get() != null;
    INSIDE.set(true);
    try {
      writing.run();
    } finally {
      if (!wasInside) {
        INSIDE.remove();
      }
    }
  }

  /** Ends the processes that the tests started, and deletes the files that foreign code made. */
  public static void cleanUp() {
    Guard guard = installed;
    INSIDE.set(true);
    try {
      if (guard != null) {
        guard.checks.isEnding = true;
      }
      if (guard == null || guard.checks.hasStartedProcess) {
        Descendants.kill();
      }
    } catch (Exception e) {
      System.err.println("PropCov could not end the processes that tests started: " + e);
    } finally {
      if (guard != null) {
        guard.checks.hasStartedProcess = false;
        guard.files.removeLitter();
      }
    }
  }

  /** What the JDK calls. A checkpoint hands over its method's call, or else one argument. */
  private void pass(Object given, int ordinal) {
    if (INSIDE.get() != null) {
      return;
    }
    INSIDE.set(true);
    try {
      if (CHECKPOINTS[ordinal] == Checkpoint.HALT) {
        cleanUp();
      } else {
        Object[] call = given instanceof Object[] ? (Object[]) given : new Object[] {this, given};
        checks.check(CHECKPOINTS[ordinal], call);
      }
    } catch (IOException | ReflectiveOperationException | RuntimeException unclear) {
      // What cannot be judged does not happen.
      if (POLICY.stops(Action.WRITE) && CHECKPOINTS[ordinal] != Checkpoint.HALT) {
        throw POLICY.block(Action.WRITE, "what the guard cannot trace", POLICY.callers());
      }
    } finally {
      INSIDE.remove();
    }
  }

  /** Notes which classes are the project's, so that an effect can be told with its line. */
  private static final class ProjectClasses implements ClassFileTransformer {
    private final Locations project;

    ProjectClasses(Locations project) {
      this.project = project;
    }

    @Override
    public byte @Nullable [] transform(
        @Nullable ClassLoader loader,
        @Nullable String name,
        @Nullable Class<?> redefined,
        @Nullable ProtectionDomain domain,
        byte[] bytes) {
      if (loader != null
          && name != null
          && !name.startsWith("dev/propcov/runner/")
          && project.hold(domain)) {
        POLICY.projectClasses.add(name);
      }
      return null;
    }
  }
}
