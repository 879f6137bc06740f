import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.concurrent.ConcurrentSkipListSet;

/**
 * Calls methods of the JDK and of libraries with values that record what is done to them, and
 * writes what it saw. Usage: Prober METHODS FACTS ROUNDS. Each line of FACTS has the facts for that
 * line of METHODS, with tabs between them.
 */
public final class Prober {
  /** These would end or spoil this JVM, or take seconds, so they stay unchecked. */
  private static final Set<String> NEVER =
      Set.of(
          "exit",
          "halt",
          "stop",
          "suspend",
          "resume",
          "gc",
          "finalize",
          "setDefaultUncaughtExceptionHandler");

  private static final List<Set<Trial.Trait>> ROUND =
      List.of(
          Set.of(Trial.Trait.UNIFORM),
          Set.of(),
          Set.of(Trial.Trait.EXTREME),
          Set.of(Trial.Trait.THROWING),
          Set.of(Trial.Trait.UNIFORM, Trial.Trait.WIDE),
          Set.of(Trial.Trait.EXTREME),
          Set.of(Trial.Trait.NULLS));

  /** For a method that has not returned on the usual values. */
  private static final List<Set<Trial.Trait>> RESORTS =
      List.of(
          Set.of(Trial.Trait.UNIFORM, Trial.Trait.TWIN),
          Set.of(Trial.Trait.RISING),
          Set.of(Trial.Trait.UNIFORM, Trial.Trait.SAME),
          Set.of(Trial.Trait.UNIFORM, Trial.Trait.PLAIN),
          Set.of(Trial.Trait.UNIFORM, Trial.Trait.RISING),
          Set.of(Trial.Trait.THROWING),
          Set.of(Trial.Trait.NULLS));

  /** A method that has not returned by then stays unchecked. */
  private static final int MOST_ROUNDS_OF_FAILURES = 12;

  /** Of processor time, for one call. */
  private static final long MOST_NANOSECONDS = 20_000_000_000L;

  private final List<String> lines;
  private final int rounds;
  private final List<Set<String>> facts = new ArrayList<>();

  private volatile Thread worker;
  private volatile int method;
  private volatile int trial;
  private volatile int waits;

  private Prober(List<String> lines, int rounds) {
    this.lines = lines;
    this.rounds = rounds;
    lines.forEach(line -> facts.add(new ConcurrentSkipListSet<>()));
  }

  public static void main(String[] arguments) throws Exception {
    PrintStream errors = System.err;
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    System.setErr(System.out);
    try {
      Prober prober =
          new Prober(Files.readAllLines(Path.of(arguments[0])), Integer.parseInt(arguments[2]));
      Seeds.prepare();
      prober.supervise();
      Files.write(
          Path.of(arguments[1]), prober.facts.stream().map(it -> String.join("\t", it)).toList());
    } catch (Throwable failure) {
      failure.printStackTrace(errors);
      Runtime.getRuntime().halt(1);
    }
    Runtime.getRuntime().halt(0);
  }

  /** Interrupts a call that waits, and leaves behind a thread that goes on waiting. */
  private void supervise() throws InterruptedException {
    long seen = -1;
    long started = 0;
    int polls = 0;
    while (method < lines.size()) {
      if (worker == null) {
        worker = new Thread(this::work);
        worker.start();
      }
      Thread.sleep(2);
      long now = (long) method << 32 | trial;
      polls = now == seen && worker.getState() != Thread.State.RUNNABLE ? polls + 1 : 0;
      long used = ManagementFactory.getThreadMXBean().getThreadCpuTime(worker.getId());
      started = now == seen ? started : used;
      if (used - started > MOST_NANOSECONDS) {
        throw new IllegalStateException("this call does not end: " + lines.get(method));
      }
      seen = now;
      if (polls == 2) {
        waits++;
        worker.interrupt();
      } else if (polls == 30) {
        worker = null;
        trial++;
      }
    }
  }

  private void work() {
    Thread self = Thread.currentThread();
    for (; method < lines.size(); method++, trial = 0, waits = 0) {
      Set<String> found = facts.get(method);
      try {
        Probe probe = Probe.parse(lines.get(method));
        for (; !NEVER.contains(probe.member().getName()) && !isEnough(probe, found); trial++) {
          Set<Trial.Trait> traits =
              (trial < 2 * ROUND.size() || found.contains("returns") ? ROUND : RESORTS)
                  .get(trial % ROUND.size());
          traits = traits.contains(Trial.Trait.EXTREME) && !probe.isBounded() ? Set.of() : traits;
          String result = new Trial(probe, trial, traits).run(found);
          if (worker == self && !result.isEmpty() && trial < ROUND.size()) {
            String again = new Trial(probe, trial, traits).run(found);
            found.addAll(again.isEmpty() || again.equals(result) ? List.of() : List.of("varies"));
          }
          Thread.interrupted();
          if (worker != self) {
            return;
          }
        }
      } catch (ReflectiveOperationException | RuntimeException | LinkageError failure) {
        found.add("lacks " + failure.toString().replaceAll("\\s+", " "));
      }
    }
  }

  private boolean isEnough(Probe probe, Set<String> found) {
    int receivers = probe.receivers() == null ? 0 : Math.min(probe.receivers().size(), 12);
    int wanted = rounds * (1 + Math.min(probe.member().getParameterCount(), 2) + receivers / 4);
    boolean wasCalled = found.stream().anyMatch(fact -> !fact.startsWith("lacks"));
    if (trial % ROUND.size() != 0) {
      return false;
    }
    int done = trial / ROUND.size();
    return found.contains("returns")
        ? done >= wanted || waits > 2
        : done >= (wasCalled ? MOST_ROUNDS_OF_FAILURES : 2);
  }
}
