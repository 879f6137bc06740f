package dev.propcov.host;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The processes of one request. They end when it does, or when this JVM shuts down. After that
 * every order fails, so the core does not take a cancelled build for a crashed test.
 */
public final class Processes implements AutoCloseable {
  private final List<Process> started = new ArrayList<>();
  private final Thread onShutdown = new Thread(this::killAll, "propcov-shutdown");
  private boolean closed;

  public Processes() {
    Runtime.getRuntime().addShutdownHook(onShutdown);
  }

  /** Returns the number by which the core names the process. */
  public synchronized int start(ProcessBuilder command) throws IOException {
    requireOpen();
    started.add(command.start());
    return started.size() - 1;
  }

  /** Returns the exit code, or null if the process still runs. */
  public @Nullable Integer await(int number, long millis) throws IOException, InterruptedException {
    Process process = get(number);
    boolean ended = process.waitFor(millis, MILLISECONDS);
    requireOpen();
    return ended ? process.exitValue() : null;
  }

  void kill(int number) {
    ProcessTree.kill(get(number));
  }

  @Override
  public void close() {
    killAll();
    try {
      Runtime.getRuntime().removeShutdownHook(onShutdown);
    } catch (IllegalStateException shuttingDown) {
      // The hook has started, and finds nothing left to do.
    }
  }

  private synchronized Process get(int number) {
    return started.get(number);
  }

  private synchronized void requireOpen() throws IOException {
    if (closed) {
      throw new IOException("the build was cancelled");
    }
  }

  private synchronized void killAll() {
    closed = true;
    started.forEach(ProcessTree::kill);
  }
}
