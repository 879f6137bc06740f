package dev.propcov.runner.session;

import dev.propcov.runner.guard.Guard;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The one watch on time in this JVM. It ends the JVM when the build dies or the core says that the
 * time is up, and makes the checks that a job hands it, whatever the tests are doing.
 */
public final class Watchdog {
  private static final long POLL_MILLIS = 20;

  /** How long the tests' shutdown hooks may take. */
  private static final long SHUTDOWN_MILLIS = 10_000;

  private static final List<Runnable> CHECKS = new CopyOnWriteArrayList<>();
  private static final Thread CLOCK = daemon("propcov-time-watch", Watchdog::watchTime);

  private static volatile @Nullable Session session;
  private static volatile @Nullable File stop;

  private Watchdog() {}

  public static void start() {
    System.setIn(new ByteArrayInputStream(new byte[0]));
    Thread build = daemon("propcov-build-watch", Watchdog::watchBuild);
    build.start();
    Runnable onShutdown =
        () -> {
          // HotSpot delays its exit by 300 ms for a thread in a native read. Windows cannot
          // interrupt one.
          if (File.separatorChar == '/') {
            build.interrupt();
          }
          Session last = session;
          if (last != null) {
            last.shuttingDown();
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(onShutdown, "propcov-shutdown"));
  }

  /** For each job. When its file {@code stopSign} appears, its time is up. */
  public static void follow(Session given, @Nullable File stopSign) {
    session = given;
    stop = stopSign;
    if (stopSign != null) {
      startClock();
    }
  }

  /** Runs the check every few milliseconds, until it is forgotten. It must not wait for a test. */
  public static void watch(Runnable check) {
    CHECKS.add(check);
    startClock();
  }

  public static void forget(Runnable check) {
    CHECKS.remove(check);
  }

  private static synchronized void startClock() {
    if (CLOCK.getState() == Thread.State.NEW) {
      CLOCK.start();
    }
  }

  private static Thread daemon(String name, Runnable task) {
    // Outside the tests' own group, all of whose threads a test may interrupt.
    Thread thread = new Thread(Thread.currentThread().getThreadGroup().getParent(), task, name);
    thread.setDaemon(true);
    return thread;
  }

  /** The build holds the other end of standard input, and never writes to it. */
  private static void watchBuild() {
    try {
      FileChannel input = new FileInputStream(FileDescriptor.in).getChannel();
      while (input.read(ByteBuffer.allocate(64)) >= 0) {}
    } catch (ClosedByInterruptException shuttingDown) {
      Thread.interrupted();
      sleep(SHUTDOWN_MILLIS);
    } catch (IOException broken) {
      // A broken pipe says the same as a closed one.
    }
    halt();
  }

  private static void watchTime() {
    while (true) {
      sleep(POLL_MILLIS);
      try {
        check();
      } catch (OutOfMemoryError heapIsFull) {
        // A try may fill the heap for a moment, and the watch goes on.
      }
    }
  }

  private static void check() {
    File sign = stop;
    Session running = session;
    if (sign != null && running != null && sign.exists()) {
      try {
        running.timeIsUp();
      } finally {
        halt();
      }
    }
    CHECKS.forEach(Runnable::run);
  }

  public static void sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException ignored) {
      // Only a test would do this, and the watch goes on.
    }
  }

  /** Ends this JVM and the processes that tests started, with no shutdown hooks. */
  public static void halt() {
    try {
      Guard.cleanUp();
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }
}
