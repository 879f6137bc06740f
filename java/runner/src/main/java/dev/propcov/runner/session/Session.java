package dev.propcov.runner.session;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonArray;
import com.eclipsesource.json.JsonObject;
import com.eclipsesource.json.JsonValue;
import dev.propcov.runner.guard.Guard;
import dev.propcov.runner.plan.Planned;
import dev.propcov.runner.record.Figures;
import dev.propcov.runner.record.Hits;
import dev.propcov.runner.record.Recorder;
import dev.propcov.runner.record.Recording;
import dev.propcov.runner.record.Tries;
import dev.propcov.runner.text.Texts;
import dev.propcov.runner.text.Throwables;
import java.io.File;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Follows one job, from the adapters' calls. It credits what runs to the current property or group,
 * and a property's execution data is on disk before the event that ends it.
 *
 * <p>The user's code never runs under this object's lock, so a run that hangs can always be cut
 * short.
 */
public final class Session {
  /** Properties that share set-up and tear-down: a class, a nested class or an engine. */
  public static final class Group {
    private final List<Planned> members;
    private final Recording shared = new Recording();

    private Group(List<Planned> members) {
      this.members = members;
    }
  }

  public final Events events;
  private final Thread main = Thread.currentThread();
  private final List<Group> open = new ArrayList<>();

  /** Of properties whose groups may still add their tear-down. */
  private final PrintStream output = System.out;

  private final Map<Planned, Recording> finished = new HashMap<>();

  /**
   * What ran since a property or group ended. jqwik makes a test's instance before it announces the
   * test.
   */
  private Recording between = new Recording();

  /** Properties that stand in a group more than once. Their runs add up. */
  private final Map<Planned, Running> repeating = new HashMap<>();

  private @Nullable Running running;
  private boolean over;
  private volatile Runnable beforeCutShort = () -> {};
  private volatile Consumer<Outcome> listener = outcome -> {};

  /** A property that has started. */
  private static final class Running {
    final Planned property;
    final Recording recording;
    final Tries tries;
    final Threads threads = new Threads();
    final long start = System.nanoTime();

    Running(Planned property, Recording recording, Tries tries) {
      this.property = property;
      this.recording = recording;
      this.tries = tries;
    }
  }

  public Session(Events events) {
    this.events = events;
  }

  /** The listener hears how each property and group ends. */
  public void listen(Consumer<Outcome> given) {
    listener = given;
  }

  public synchronized Group open(List<Planned> members) {
    Group group = new Group(members);
    Recorder.switchTo(group.shared, null);
    open.add(group);
    JsonArray indexes = Json.array();
    members.forEach(member -> indexes.add(member.index));
    send(Events.of("opened").add("properties", indexes));
    return group;
  }

  /** Groups close in the reverse order of their opening. */
  public void close(Group group, Outcome outcome) {
    haltIfOutOfMemory(outcome);
    listener.accept(outcome);
    synchronized (this) {
      Recording tearDown = between;
      startAfresh();
      open.remove(group);
      for (Planned member : group.members) {
        Recording recording = finished.computeIfAbsent(member, unstarted -> new Recording());
        boolean grew = recording.absorb(group.shared);
        if (recording.absorb(tearDown) || grew) {
          save(recording.setup, member.setup);
          save(recording.init, member.init);
        }
      }
      if (open.isEmpty()) {
        finished.clear();
        repeating.clear();
      }
    }
    tellEffects();
    send(Events.of("closed").add("outcome", outcome.toJson()));
    startAfresh();
  }

  public synchronized void start(Planned property) {
    start(property, open.stream().anyMatch(it -> Collections.frequency(it.members, property) > 1));
  }

  /** If it {@code mayRepeat}, its further runs in the open groups add to this one. */
  public synchronized void start(Planned property, boolean mayRepeat) {
    tellEffects();
    Running earlier = repeating.get(property);
    if (earlier == null) {
      Recording recording = between;
      running =
          new Running(
              property,
              recording,
              new Tries(
                  property.entrances,
                  property.newFigures(),
                  count -> checkpoint(property, recording, count)));
    } else {
      Recording before = between;
      startAfresh();
      earlier.recording.absorb(before);
      running = new Running(property, earlier.recording, earlier.tries);
    }
    Recorder.switchTo(running.recording, running.tries);
    Checks.begin(property, this, running.tries);
    if (mayRepeat) {
      repeating.put(property, running);
    }
    send(Events.of("started", property));
  }

  /** Runs under the recorder's lock, so it must not take ours. */
  void checkpoint(Planned property, Recording recording, long tries) {
    Guard.unwatched(() -> recording.body.write(property.body));
    events.send(Events.of("progress", property).add("tries", tries));
  }

  /** The seed that would repeat the running property. */
  public synchronized void seed(String seed) {
    if (running != null) {
      send(Events.of("seed", running.property).add("seed", Texts.shorten(seed)));
    }
  }

  /** Adds to the figures of the running property's tries what only its framework knows. */
  public synchronized void note(String key, JsonValue value) {
    Figures figures = running == null ? null : running.tries.figures();
    if (figures != null) {
      figures.note(key, value);
    }
  }

  /** The running property goes on without an option that the user gave. */
  public synchronized void cannotFollow(String option, String reason) {
    if (running != null) {
      send(Events.of("unfollowed", running.property).add("option", option).add("reason", reason));
    }
  }

  /** Ends the running property. If it failed, the last try that threw is its counterexample. */
  public void finish(Outcome outcome) {
    finish(outcome, () -> null);
  }

  /** Ends the running property, with a counterexample that the framework may know better. */
  public void finish(Outcome outcome, Supplier<@Nullable List<?>> counterexample) {
    haltIfOutOfMemory(outcome);
    listener.accept(outcome);
    Running ended = wrapUp();
    if (ended == null) {
      return;
    }
    if (outcome.isFailure() || ended.property.strategy.keepsGoing) {
      List<?> known = counterexample.get();
      sendArguments(
          ended.property, known != null ? known : ended.tries.lastFailing(), Texts::value);
    }
    JsonObject event = Events.of("finished", ended.property).add("outcome", outcome.toJson());
    event.add("threads", Events.array(ended.threads.leftBehind()));
    synchronized (this) {
      running = null;
      Checks.end();
      // Drops what our own calls of toString covered.
      startAfresh();
      tellEffects();
      // If the JVM dies later, the core shows only the output after this line.
      output.println("[PropCov: a property has ended]");
      send(event);
    }
  }

  /** Ends a property that never started. */
  public void finishUnstarted(Planned property, Outcome outcome) {
    listener.accept(outcome);
    send(
        Events.of("finished", property)
            .add("outcome", outcome.toJson())
            .add("threads", Json.array()));
  }

  /** The build's tags or categories leave the property out. */
  public void excludedByTags(Planned property, Collection<String> tags) {
    send(Events.of("excluded", property).add("tags", Events.array(new ArrayList<>(tags))));
  }

  /** The framework's engine is not on the class path. */
  public void lacksEngine(Planned property) {
    send(Events.of("lacks-engine", property));
  }

  /** Returns false, having told the core why, if no foreign code may run in this JVM. */
  public boolean switchGuardOn() {
    String obstacle = Guard.switchOn();
    if (obstacle != null) {
      send(Events.of("unguarded").add("reason", Texts.shorten(obstacle)));
    }
    return obstacle == null;
  }

  /** What the guard has learned or stopped belongs to the running property, or the open group. */
  public void tellEffects() {
    JsonObject news = Guard.takeNews();
    if (news != null) {
      send(Events.of("effects").merge(news));
    }
  }

  /** Called while classes load, so it must not take our lock. */
  public void warn(String message) {
    events.send(Events.of("warning").add("message", Texts.shorten(message)));
  }

  /** Stops recording for the running property, and stores what it covered. */
  private synchronized @Nullable Running wrapUp() {
    Running ended = running;
    if (ended == null || over) {
      return null;
    }
    startAfresh();
    Planned property = ended.property;
    ended.recording.absorb(finished.getOrDefault(property, ended.recording));
    open.forEach(group -> ended.recording.absorb(group.shared));
    save(ended.recording.body, property.body);
    save(ended.recording.setup, property.setup);
    save(ended.recording.init, property.init);
    Guard.unwatched(ended.tries::saveFigures);
    finished.computeIfAbsent(property, first -> new Recording()).absorb(ended.recording);
    send(
        Events.of("recorded", property)
            .add("tries", ended.tries.count())
            .add("millis", TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - ended.start))
            .add("nullParameters", Json.array(ended.tries.nullParameters())));
    return ended;
  }

  private synchronized void startAfresh() {
    between = new Recording();
    Recorder.switchTo(between, null);
  }

  private void sendArguments(
      Planned property, @Nullable List<?> arguments, Function<@Nullable Object, String> print) {
    if (arguments != null) {
      JsonArray texts = Json.array();
      arguments.forEach(argument -> texts.add(print.apply(argument)));
      events.send(Events.of("counterexample", property).add("arguments", texts));
    }
  }

  private void haltIfOutOfMemory(Outcome outcome) {
    if (outcome.thrown != null && Throwables.isOutOfMemory(outcome.thrown)) {
      outOfMemory(outcome.thrown);
    }
  }

  /** Does not return: a JVM that ran out of memory is not trusted with another property. */
  public void outOfMemory(Throwable thrown) {
    try {
      Recorder.releaseReserve();
      cutShort(
          "out-of-memory",
          Texts.stackTrace(Objects.requireNonNull(Throwables.outOfMemoryIn(thrown))));
    } finally {
      Watchdog.halt();
    }
  }

  void timeIsUp() {
    cutShort("stop", Threads.stack(main, main.getStackTrace()));
  }

  void shuttingDown() {
    if (!isOver()) {
      cutShort("shutdown", Threads.exiting());
    }
  }

  /** Sets what runs just before the run is cut short. It may still send events. */
  public void beforeCutShort(Runnable action) {
    beforeCutShort = action;
  }

  private void cutShort(String reason, @Nullable String stackTrace) {
    beforeCutShort.run();
    Running ended;
    synchronized (this) {
      ended = wrapUp();
      end(Events.of("cut-short").add("reason", reason).add("stackTrace", stackTrace));
    }
    if (ended != null) {
      List<?> unfinished = ended.tries.unfinished();
      boolean threw = unfinished == null && reason.equals("out-of-memory");
      sendArguments(
          ended.property, threw ? ended.tries.lastFailing() : unfinished, Texts.hurried());
    }
  }

  /** The framework or the runner itself has failed. */
  public void giveUp(Throwable thrown) {
    cutShort("error", Texts.stackTrace(thrown));
  }

  public void done() {
    tellEffects();
    end(Events.of("done"));
  }

  private synchronized boolean isOver() {
    return over;
  }

  private synchronized void end(JsonObject event) {
    send(event);
    over = true;
  }

  public synchronized void send(JsonObject event) {
    if (!over) {
      events.send(event);
    }
  }

  private synchronized void save(Hits hits, File file) {
    if (!over) {
      Guard.unwatched(() -> hits.write(file));
    }
  }
}
