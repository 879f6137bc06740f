package dev.propcov.runner.explore;

import dev.propcov.runner.explore.choice.Compared;
import dev.propcov.runner.explore.choice.Input;
import dev.propcov.runner.explore.choice.Node;
import dev.propcov.runner.explore.choice.Space;
import dev.propcov.runner.explore.choice.Spelling;
import dev.propcov.runner.explore.choice.Tape;
import dev.propcov.runner.explore.framework.Ending;
import dev.propcov.runner.explore.framework.Subject;
import dev.propcov.runner.explore.watch.Overflows;
import dev.propcov.runner.explore.watch.Watch;
import dev.propcov.runner.guard.Effect;
import dev.propcov.runner.guard.Guard;
import dev.propcov.runner.session.Watchdog;
import dev.propcov.runner.text.Throwables;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes tries, each with fresh arguments and within a limit of time. A slow try is unwound at its
 * next comparison, and interrupted. If it still goes on, or ends the JVM, the journal gets its
 * input. A try that the guard blocks, or whose input holds a secret, is judged by nobody.
 */
final class Tries implements AutoCloseable {
  private static final long GRACE = TimeUnit.SECONDS.toNanos(3);

  /** A try that has ended. Until the next one, {@link Watch} holds what it did. */
  static final class Try {
    final Input input;
    final Ending ending;

    /** As the body left them. Null if there were none. */
    final @Nullable Object @Nullable [] arguments;

    Try(Input input, Ending ending, @Nullable Object @Nullable [] arguments) {
      this.input = input;
      this.ending = ending;
      this.arguments = arguments;
    }
  }

  private final Subject subject;
  private final Space space;
  private final Specials specials;
  private final long limitNanos;
  private final Journal journal;
  final BlockedInputs blocked;
  private final Spelling spelling = new Spelling();
  private final Thread worker = Thread.currentThread();
  private final Runnable clock = this::keepTime;
  private final Thread onExit = new Thread(() -> abandon("exit"));
  private @Nullable Tape running;
  private long start;

  /**
   * Whether a try is judged by nobody if a lifted bound has made its generator overflow. It ends
   * with the first generator that does so within its bounds, as a hash does.
   */
  boolean spurnsOverflows;

  Tries(Subject subject, Space space, Specials specials, long limitNanos, Journal journal) {
    this.subject = subject;
    this.space = space;
    this.specials = specials;
    this.limitNanos = limitNanos;
    this.journal = journal;
    blocked = new BlockedInputs(journal);
    Watchdog.watch(clock);
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  /** The body's comparisons go to {@code log}. */
  Try run(Node template, @Nullable Compared log) {
    return run(template, log, subject::run);
  }

  /** Gives the arguments to {@code body}, in the place of the property. */
  Try run(Node template, @Nullable Compared log, Function<@Nullable Object[], Ending> body) {
    Watch.reset(log);
    Tape tape = space.open(template);
    begin(tape);
    Ending ending;
    @Nullable Object[] arguments = null;
    int losses = Overflows.losses;
    boolean overflows = false;
    try {
      arguments = generate(tape);
      overflows = Overflows.losses != losses;
      specials.apply(tape, arguments);
      tape.offerArguments(arguments);
      ending = body.apply(arguments);
    } catch (Throwable unmade) {
      ending = Throwables.isOutOfMemory(unmade) ? Ending.TOO_LARGE : Ending.UNMADE;
    }
    if (Watch.stopping) {
      Watch.clearThreads();
    }
    ending = !end() ? Ending.TOO_SLOW : tape.isOverrun() ? Ending.UNMADE : ending;
    Input input = tape.close();
    // A generator's type may be narrower than those of its substitutes.
    ending = input.isWidened() && ending.isMiscast() ? Ending.UNMADE : ending;
    spurnsOverflows &= !overflows || !input.lifted.isEmpty();
    ending = overflows && spurnsOverflows && ending.counts() ? Ending.UNMADE : ending;
    Effect stopped = Guard.takeBlocked();
    if (spelling.hasSecret(input)) {
      return new Try(input, Ending.UNMADE, null);
    }
    if (stopped != null) {
      blocked.offer(stopped, input);
      ending = Ending.BLOCKED;
    }
    return new Try(input, ending, arguments);
  }

  private @Nullable Object[] generate(Tape tape) throws ReflectiveOperationException {
    Watch.generating = worker;
    try {
      return subject.generate(tape);
    } finally {
      Watch.generating = null;
    }
  }

  private synchronized void begin(Tape tape) {
    running = tape;
    start = System.nanoTime();
  }

  /** Whether it ended in time. */
  private synchronized boolean end() {
    boolean inTime = !Watch.stopping;
    running = null;
    Watch.stopping = false;
    Thread.interrupted();
    return inTime;
  }

  private void keepTime() {
    if (isStuck()) {
      abandon("hang");
      System.exit(1);
    }
  }

  private synchronized boolean isStuck() {
    Tape tape = running;
    long elapsed = System.nanoTime() - start;
    if (tape != null && elapsed > limitNanos && !Watch.stopping) {
      Watch.stopping = true;
      tape.stop();
      worker.interrupt();
    }
    return tape != null && elapsed > limitNanos + GRACE;
  }

  private void abandon(String reason) {
    Tape tape;
    synchronized (this) {
      tape = running;
      running = null;
    }
    Input input = tape == null ? null : tape.close();
    if (input != null && !new Spelling().hasSecret(input)) {
      journal.send(
          Journal.of("abandoned")
              .add("reason", reason)
              .add("elements", input.elements)
              .add("choices", input.root.toString()));
    }
  }

  @Override
  public void close() {
    Watchdog.forget(clock);
    Runtime.getRuntime().removeShutdownHook(onExit);
  }
}
