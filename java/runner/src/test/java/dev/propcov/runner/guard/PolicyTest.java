package dev.propcov.runner.guard;

import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.propcov.runner.Examples;
import dev.propcov.runner.session.Events;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The rules, with no hooks. Frames in this package are the guard's own, so JUnit is the caller. */
class PolicyTest {
  private final Policy policy = new Policy();

  @Test
  void tellsWhatItHasLearnedAndStopped() throws IOException {
    policy.demand(Action.WRITE, "log", Policy.permit("append", "log"));
    policy.reachOutside(Action.START, "git", policy.callers());
    policy.isOn = true;
    policy.demand(Action.WRITE, "log", Policy.permit("append", "log"));
    assertThrows(Policy.Blocked.class, () -> policy.demand(Action.LOOK_UP, "a.invalid", "1"));
    String event = Events.of("effects").merge(requireNonNull(policy.takeNews())).toString();
    Examples.assertEvents("events-effects.jsonl", singletonList(event));
    assertNull(policy.takeNews());
  }

  private static final Policy STOPPING = new Policy();

  private static final class Loader {
    static final Object LOADED = load();

    private static Object load() {
      STOPPING.isOn = true;
      // The frames in this package are dropped only as far as the first of another.
      throw Optional.of("a").map(it -> STOPPING.block(Action.LOAD, it, STOPPING.callers())).get();
    }
  }

  private static final class Dependent {
    static final Object LOADED = Loader.LOADED;
  }

  @Test
  void aClassThatNeedsOneWhoseInitializerWasStoppedFailsThroughTheGuardToo() {
    assertTrue(STOPPING.hasCaused(assertThrows(Error.class, () -> Loader.LOADED.toString())));
    for (int use = 0; use < 2; use++) {
      Error lost = assertThrows(NoClassDefFoundError.class, () -> Dependent.LOADED.toString());
      assertTrue(STOPPING.hasCaused(lost));
      assertFalse(policy.hasCaused(lost));
    }
  }

  @Test
  void foreignCodeMayDoNoMoreToAFileThanTheTestsDid(@TempDir Path folder) throws IOException {
    Path log = Files.createFile(folder.resolve("log"));
    Path output = Files.createFile(folder.resolve("output"));
    FileRules ordinary = new FileRules(policy, new ArrayList<>());
    ordinary.write(log, true);
    ordinary.write(output, false);

    policy.isOn = true;
    FileRules foreign = new FileRules(policy, new ArrayList<>());
    foreign.write(log, true);
    foreign.delete(output);
    assertThrows(Policy.Blocked.class, () -> foreign.write(log, false));
    assertThrows(Policy.Blocked.class, () -> foreign.delete(log));
    assertThrows(Policy.Blocked.class, () -> foreign.create(folder.resolve("new")));
  }

  @Test
  void aFileThatIsMovedAsideIsNeverLitter(@TempDir Path folder) throws IOException {
    Path config = Files.createFile(folder.resolve("config"));
    Path aside = folder.resolve("aside");
    new FileRules(policy, new ArrayList<>()).move(config, aside, false);

    policy.isOn = true;
    FileRules foreign = new FileRules(policy, new ArrayList<>());
    foreign.move(config, aside, false);
    Files.move(config, aside);
    foreign.create(folder.resolve("litter"));
    Files.createFile(folder.resolve("litter"));
    foreign.removeLitter();
    assertArrayEquals(new String[] {"aside"}, folder.toFile().list());
  }
}
