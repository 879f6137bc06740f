package dev.propcov.runner.guard;

import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.propcov.runner.Examples;
import dev.propcov.runner.session.Events;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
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
