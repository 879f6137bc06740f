package dev.propcov.runner.explore.watch;

import dev.propcov.runner.explore.choice.Compared;
import dev.propcov.runner.explore.choice.Input;
import dev.propcov.runner.explore.framework.Check;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What the project's code calls during a search. As for coverage, only what runs during the body
 * and outside static initializers counts, on any thread. It never calls the project's code.
 *
 * <p>It takes no lock. Threads that race can lose a hit, and cannot invent one.
 */
public final class Watch {
  /** Unwinds a try that has run for too long. */
  public static final class Stopped extends Error {
    private static final long serialVersionUID = 1;

    Stopped() {
      super("PropCov stopped this try", null, false, false);
    }
  }

  /** Thrown in the place of ending the JVM. */
  public static final class Exit extends Error {
    private static final long serialVersionUID = 1;

    Exit(int status) {
      super("System.exit(" + status + ") was called");
    }
  }

  /** A site's first comparisons with one outcome are all kept, and then ever fewer. */
  private static final int ALWAYS_KEPT = 8;

  /** Threads count as gone after so long without one. They get two seconds in all. */
  private static final long QUIET_NANOS = 20_000_000;

  private static final int MOST_WAITS = 100;

  private static final AtomicInteger bodyDepth = new AtomicInteger();
  private static final AtomicInteger initDepth = new AtomicInteger();

  /** By slot of {@link Features}, and the slots that are not zero. */
  static final int[] counts = new int[Features.SLOTS];

  static final int[] touched = new int[Features.SLOTS];
  static int touchedCount;

  /** By probe, the last try that ran it. */
  private static int[] visits = new int[0];

  private static int[] hits = new int[0];
  private static int hitCount;
  private static @Nullable Site[] sites = new Site[0];
  private static Site[] visited = new Site[0];
  private static int visitedCount;
  private static int visit;

  /** The comparisons and probes of this try, and the most that one of the framework's own made. */
  private static long steps;

  private static long mostOwnSteps;
  private static long maxSteps = Long.MAX_VALUE;
  private static long lastLeft;
  private static long lastRight;
  static boolean isCounting;
  static @Nullable Compared compared;

  /** Whether the tries are the framework's own. */
  public static volatile boolean observing;

  public static volatile boolean stopping;

  /** The thread that is making a try's arguments, if one is. */
  public static @Nullable Thread generating;

  /**
   * While the threads that a stopped try has started are being unwound, and whether one just was.
   */
  private static volatile boolean isClearing;

  private static volatile boolean hasCleared;

  private Watch() {}

  /**
   * Begins a property. {@code guided} has a place for each site that the core numbered, and null
   * for most.
   */
  public static void use(int probes, @Nullable Site[] guided) {
    reset(null);
    visits = new int[probes];
    hits = new int[probes];
    visited = new Site[guided.length];
    sites = guided;
    mostOwnSteps = 0;
    Spin.use();
    observing = true;
  }

  /** Forgets the last try. The next one's comparisons go to {@code log}. */
  public static void reset(@Nullable Compared log) {
    for (int i = 0; i < touchedCount; i++) {
      counts[touched[i]] = 0;
    }
    for (int i = 0; i < visitedCount; i++) {
      visited[i].conditions.forEach(Condition::forgetTry);
    }
    touchedCount = 0;
    visitedCount = 0;
    hitCount = 0;
    visit++;
    mostOwnSteps = observing ? Math.max(mostOwnSteps, steps) : mostOwnSteps;
    steps = 0;
    Spin.reset();
    lastLeft = 0;
    lastRight = 0;
    compared = log;
    bodyDepth.set(0);
    update();
  }

  /**
   * Stops each later try after so many comparisons and probes, or five times as many as the
   * framework's own tries made. Unlike a limit of time, that stops the same tries on any machine.
   */
  public static void limitSteps(long limit) {
    maxSteps = Math.max(limit, 5 * mostOwnSteps);
  }

  /** How many comparisons and probes the last try ran. */
  public static long steps() {
    return steps;
  }

  /** Whether the last try ran the probe. */
  public static boolean ran(int probe) {
    return visits[probe] == visit;
  }

  /** The whole numbers that the last try compared last. */
  public static String[] lastCompared() {
    return new String[] {Long.toString(lastLeft), Long.toString(lastRight)};
  }

  public static void forEachHit(IntConsumer action) {
    for (int i = 0; i < hitCount; i++) {
      action.accept(hits[i]);
    }
  }

  /** Tells the conditions that the last try came to of its input. */
  public static void teachConditions(Input input) {
    for (int i = 0; i < visitedCount; i++) {
      visited[i].conditions.forEach(condition -> condition.learn(input));
    }
  }

  public static void enterBody() {
    Check.entering();
    bodyDepth.incrementAndGet();
    update();
  }

  public static void exitBody() {
    bodyDepth.decrementAndGet();
    update();
  }

  public static void enterInit() {
    initDepth.incrementAndGet();
    update();
  }

  public static void exitInit() {
    initDepth.decrementAndGet();
    update();
  }

  private static void update() {
    isCounting = bodyDepth.get() > 0 && initDepth.get() == 0;
  }

  public static void probe(int probe) {
    if (isCounting) {
      stopIfLate();
      int next = hitCount;
      if (visits[probe] != visit && next < hits.length) {
        visits[probe] = visit;
        hits[next] = probe;
        hitCount = next + 1;
        count(Features.ofProbe(probe));
      }
    } else if (stopping) {
      stopOutsideBody();
    }
  }

  /**
   * A lifted bound may be the count of a loop in a generator, or in a thread that the body left.
   */
  private static void stopOutsideBody() {
    if ((isClearing || Thread.currentThread().equals(generating)) && initDepth.get() == 0) {
      hasCleared = true;
      throw new Stopped();
    }
  }

  /**
   * After a stopped try, unwinds the threads that still run the project's code, until none does.
   */
  public static void clearThreads() {
    isClearing = true;
    int waits = 0;
    do {
      hasCleared = false;
      Thread.interrupted();
      LockSupport.parkNanos(QUIET_NANOS);
    } while (hasCleared && ++waits < MOST_WAITS);
    isClearing = false;
  }

  /** Tear-down is not unwound, and no class is left uninitialized. */
  private static void stopIfLate() {
    if (++steps > maxSteps || stopping) {
      stopping = true;
      throw new Stopped();
    }
  }

  private static int count(int slot) {
    int count = ++counts[slot];
    if (count == 1) {
      touch(slot);
    }
    return count;
  }

  private static void touch(int slot) {
    int next = touchedCount;
    if (next < touched.length) {
      touched[next] = slot;
      touchedCount = next + 1;
    }
  }

  /** Notes an outcome, and tells whether its operands are to be kept. */
  static boolean outcome(int site, int sign, long distance) {
    stopIfLate();
    Spin.see(site, sign, distance);
    int count = count(Features.ofSite(site, sign + 1));
    int slot = Features.ofSite(site, Features.NEARNESS);
    // Far off, only halving the distance is progress. Nearby, each step is, as for a counter.
    int nearness =
        distance >>> 4 == 0 ? 76 - (int) distance : 1 + Long.numberOfLeadingZeros(distance);
    if (counts[slot] < nearness) {
      if (counts[slot] == 0) {
        touch(slot);
      }
      counts[slot] = nearness;
    }
    return compared != null && sign != 0 && (count <= ALWAYS_KEPT || Integer.bitCount(count) <= 2);
  }

  /** Null unless the site has a condition. */
  static @Nullable Site visit(int site) {
    Site guided = site < sites.length ? sites[site] : null;
    int next = visitedCount;
    if (guided != null && guided.visit != visit && next < visited.length) {
      guided.visit = visit;
      visited[next] = guided;
      visitedCount = next + 1;
    }
    return guided;
  }

  static void keep(long left, long right) {
    Compared log = compared;
    if (log != null) {
      log.add(BigDecimal.valueOf(left), BigDecimal.valueOf(right));
    }
  }

  /** Comes before a test against zero. */
  public static void value(int value, int site) {
    if (isCounting) {
      // Most of these are booleans, which say nothing of the input.
      compare(value, 0, site, value != 1);
    }
  }

  public static void ints(int left, int right, int site) {
    if (isCounting) {
      compare(left, right, site, true);
    } else if (stopping) {
      stopOutsideBody();
    }
  }

  /** Stands in for {@code lcmp} and {@code Long.compare}. */
  public static int longs(long left, long right, int site) {
    if (isCounting) {
      compare(left, right, site, true);
    }
    return Long.compare(left, right);
  }

  static void compare(long left, long right, int site, boolean isTelling) {
    lastLeft = left;
    lastRight = right;
    long distance = left < right ? right - left : left - right;
    if (outcome(site, Long.compare(left, right), distance) && isTelling) {
      keep(left, right);
    }
    Site guided = visit(site);
    if (guided != null) {
      guided.see(left, right, observing);
    }
  }

  /** Stands in for {@code fcmpl} and {@code fcmpg}. */
  public static int floats(float left, float right, int ifNaN, int site) {
    return doubles(left, right, ifNaN, site);
  }

  /** Stands in for {@code dcmpl} and {@code dcmpg}. */
  public static int doubles(double left, double right, int ifNaN, int site) {
    int sign = left < right ? -1 : left > right ? 1 : left == right ? 0 : ifNaN;
    if (isCounting) {
      Compared log = compared;
      boolean isKept = outcome(site, sign, (long) (Math.abs(left - right) * 1024));
      if (isKept && log != null && Double.isFinite(left - right)) {
        log.add(BigDecimal.valueOf(left), BigDecimal.valueOf(right));
      }
      Site guided = visit(site);
      if (guided != null) {
        guided.see(left, right, observing);
      }
    }
    return sign;
  }

  /** Comes before a test of two references, or of one against null. */
  @SuppressWarnings("ReferenceEquality") // It is the test that the code makes.
  public static void same(@Nullable Object left, @Nullable Object right, int site) {
    if (isCounting) {
      stopIfLate();
      Spin.see(site, 0, 0);
      count(Features.ofSite(site, left == right ? 1 : 0));
    }
  }

  /** Comes before a switch, which has a site for each case after its own. */
  public static void choose(int value, int site, int switchNumber) {
    if (!isCounting) {
      return;
    }
    compare(value, 0, site, false);
    Switches.Cases cases = Switches.get(switchNumber);
    int index = Arrays.binarySearch(cases.keys, value);
    int count = count(Features.ofSite(cases.firstSite + Math.max(index, -1) + 1, 1));
    Compared log = compared;
    if (log != null && count <= 2 && cases.keys.length > 0) {
      int first = log.pick(cases.keys.length);
      for (int i = 0; i < Math.min(cases.keys.length, 8); i++) {
        keep(value, cases.keys[(first + i) % cases.keys.length]);
      }
    }
  }

  /** Stands in for {@code System.exit}. */
  @SuppressWarnings("DoNotCallSuggester") // Rewritten code calls it.
  public static void exit(int status) {
    throw new Exit(status);
  }
}
