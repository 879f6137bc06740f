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
import org.jspecify.annotations.Nullable;

/**
 * Ends this JVM when the build dies or the core says that the time is up, whatever the tests are
 * doing.
 */
public final class Watchdog {
  public static final long POLL_MILLIS = 50;

  /** How long the tests' shutdown hooks may take. */
  private static final long SHUTDOWN_MILLIS = 10_000;

  private Watchdog() {}

  public static void start(Session session, @Nullable File stop) {
    System.setIn(new ByteArrayInputStream(new byte[0]));
    Thread build = daemon("propcov-build-watch", Watchdog::watchBuild);
    if (stop != null) {
      daemon("propcov-time-watch", () -> watchTime(session, stop));
    }
    Runnable onShutdown =
        () -> {
          // HotSpot delays its exit by 300 ms for a thread in a native read. Windows cannot
          // interrupt one.
          if (File.separatorChar == '/') {
            build.interrupt();
          }
          session.shuttingDown();
        };
    Runtime.getRuntime().addShutdownHook(new Thread(onShutdown, "propcov-shutdown"));
  }

  public static Thread daemon(String name, Runnable task) {
    // Outside the tests' own group, all of whose threads a test may interrupt.
    Thread thread = new Thread(Thread.currentThread().getThreadGroup().getParent(), task, name);
    thread.setDaemon(true);
    thread.start();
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

  private static void watchTime(Session session, File stop) {
    while (!stop.exists()) {
      sleep(POLL_MILLIS);
    }
    try {
      session.timeIsUp();
    } finally {
      halt();
    }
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
