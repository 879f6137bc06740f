package dev.propcov.runner.session;

import dev.propcov.runner.secret.Secrets;
import dev.propcov.runner.text.Texts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Finds the threads that a property leaves behind, whose work would be credited to later ones. */
final class Threads {
  /** A pool that was just shut down needs a moment to end. */
  private static final long GRACE_MILLIS = 50;

  private static final int MAX_NAMES = 20;

  /** The JVM's own threads belong to groups above this one. */
  private final ThreadGroup group = Thread.currentThread().getThreadGroup();

  private final Set<Thread> before = alive();

  private Set<Thread> alive() {
    Thread[] threads = new Thread[2 * group.activeCount() + 16];
    Set<Thread> alive = Collections.newSetFromMap(new IdentityHashMap<>());
    alive.addAll(Arrays.asList(threads).subList(0, group.enumerate(threads)));
    return alive;
  }

  /** The names of some threads that began after this object was made, and still live. */
  List<String> leftBehind() {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(GRACE_MILLIS);
    Set<String> names = new TreeSet<>();
    for (Thread thread : alive()) {
      if (!before.contains(thread) && !isHarmless(thread) && !endsBy(deadline, thread)) {
        names.add(Texts.shorten(Secrets.mask(thread.getName())));
      }
    }
    return new ArrayList<>(names).subList(0, Math.min(names.size(), MAX_NAMES));
  }

  private static boolean isHarmless(Thread thread) {
    return (thread.isDaemon() && thread.getState() == Thread.State.WAITING)
        || thread.getName().startsWith("ForkJoinPool.commonPool")
        || thread.getName().startsWith("kotlinx.coroutines.DefaultExecutor")
        || thread.getClass().getName().startsWith("kotlinx.coroutines.scheduling.");
  }

  private static boolean endsBy(long deadline, Thread thread) {
    try {
      TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return !thread.isAlive();
  }

  /** The stack of the thread that is inside {@code System.exit}, if one is. */
  static @Nullable String exiting() {
    for (Map.Entry<Thread, StackTraceElement[]> entry : Thread.getAllStackTraces().entrySet()) {
      StackTraceElement[] frames = entry.getValue();
      for (int i = 0; i < frames.length; i++) {
        if (frames[i].getClassName().equals("java.lang.Runtime")
            && frames[i].getMethodName().equals("exit")) {
          return stack(entry.getKey(), Arrays.copyOfRange(frames, i, frames.length));
        }
      }
    }
    return null;
  }

  static String stack(Thread thread, StackTraceElement[] frames) {
    return Texts.frames("Thread \"" + Texts.shorten(Secrets.mask(thread.getName())) + "\"", frames);
  }
}
