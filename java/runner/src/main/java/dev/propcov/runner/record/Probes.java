package dev.propcov.runner.record;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.IntSupplier;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The live probes of all classes. Any thread may set probes at any time.
 *
 * <p>Each try ends with a scan. So that its cost does not grow with the project, only the first
 * classes to load are always scanned. Later ones announce their methods' entries, and are scanned
 * from then until a later property begins.
 */
public final class Probes {
  private final LongFunction<boolean @Nullable []> arrays;
  private final IntSupplier arrayCount;
  private final int alwaysScanned;
  private final Map<Long, Loaded> byId = new HashMap<>();
  private final List<Loaded> byNumber = new ArrayList<>();
  private final List<Loaded> scanned = new ArrayList<>();

  /** Made once, since a scan may find the heap full. */
  private final IntConsumer onEntry = this::entered;

  private static final class Loaded {
    final long id;
    final String name;
    int number = -1;
    boolean isSilent;
    boolean isScanned;

    /** How many classes had run when this one was last found not to have. */
    int absentAmong = -1;

    /** Null until its code first runs. */
    @Nullable ProbedClass probed;

    Loaded(long id, String name) {
      this.id = id;
      this.name = name;
    }
  }

  /** {@code arrays} gives the probes of a class by its id, once its code has run. */
  Probes(LongFunction<boolean @Nullable []> arrays, IntSupplier arrayCount, int alwaysScanned) {
    this.arrays = arrays;
    this.arrayCount = arrayCount;
    this.alwaysScanned = alwaysScanned;
  }

  /** Registers a class that has been given probes, and returns it as it is to be loaded. */
  synchronized byte[] add(long id, String name, byte[] bytes, boolean seesRunner) {
    Loaded loaded = byId.get(id);
    if (loaded == null) {
      loaded = new Loaded(id, name);
      byId.put(id, loaded);
      if (byId.size() > alwaysScanned && byNumber.size() < Entries.NUMBERS) {
        loaded.number = byNumber.size();
        byNumber.add(loaded);
      }
    }
    if (seesRunner && loaded.number >= 0) {
      try {
        return Entries.weave(bytes, loaded.number);
      } catch (IndexOutOfBoundsException tooLarge) {
        // It is then always scanned.
      }
    }
    loaded.isSilent = true;
    scan(loaded);
    return bytes;
  }

  private void entered(int number) {
    scan(byNumber.get(number));
  }

  private void scan(Loaded loaded) {
    if (!loaded.isScanned) {
      scanned.add(loaded);
      loaded.isScanned = true;
    }
  }

  /** Moves the probes that are set. It clears only those that it read as set, so none is lost. */
  synchronized void drainInto(Hits hits, @Nullable Trace trace) {
    Entries.tell(onEntry);
    int count = arrayCount.getAsInt();
    for (int i = 0; i < scanned.size(); i++) {
      ProbedClass probed = probed(scanned.get(i), count);
      if (probed != null && !probed.isUntouched()) {
        hits.takeFrom(probed, trace);
      }
    }
    Throws.drainInto(hits, trace);
  }

  private @Nullable ProbedClass probed(Loaded loaded, int count) {
    if (loaded.probed == null && loaded.absentAmong != count) {
      boolean[] live = arrays.apply(loaded.id);
      loaded.probed = live == null ? null : new ProbedClass(loaded.id, loaded.name, live);
      loaded.absentAmong = count;
    }
    return loaded.probed;
  }

  /**
   * Stops scanning the classes that will announce their next entry. One that a thread is in, or
   * that has probes left, may not. No stack trace shows where a virtual thread is, so once there
   * has been one, every class stays.
   */
  synchronized void narrow() {
    if (scanned.size() <= 2 * alwaysScanned || hasHadVirtualThreads()) {
      return;
    }
    Entries.reset(onEntry);
    Set<String> running = new HashSet<>();
    for (StackTraceElement[] frames : Thread.getAllStackTraces().values()) {
      for (StackTraceElement frame : frames) {
        running.add(frame.getClassName().replace('.', '/'));
      }
    }
    int count = arrayCount.getAsInt();
    for (Loaded loaded : new ArrayList<>(scanned)) {
      ProbedClass probed = probed(loaded, count);
      loaded.isScanned =
          loaded.isSilent
              || running.contains(loaded.name)
              || (probed != null && !probed.isUntouched());
    }
    scanned.removeIf(loaded -> !loaded.isScanned);
  }

  /** The JDK makes this group for the first carrier thread, and keeps it. */
  private static boolean hasHadVirtualThreads() {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    ThreadGroup[] groups = new ThreadGroup[root.activeGroupCount()];
    return Arrays.stream(groups, 0, root.enumerate(groups, false))
        .anyMatch(group -> group.getName().equals("CarrierThreads"));
  }
}
