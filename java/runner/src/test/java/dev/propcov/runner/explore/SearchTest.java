package dev.propcov.runner.explore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonArray;
import com.eclipsesource.json.JsonObject;
import dev.propcov.runner.explore.choice.Call;
import dev.propcov.runner.explore.choice.Choices;
import dev.propcov.runner.explore.choice.Kind;
import dev.propcov.runner.explore.choice.Source;
import dev.propcov.runner.explore.choice.Tape;
import dev.propcov.runner.explore.framework.Ending;
import dev.propcov.runner.explore.framework.Subject;
import dev.propcov.runner.explore.watch.Assumptions;
import dev.propcov.runner.explore.watch.Watch;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.opentest4j.TestAbortedException;

/** Searches a property that stands in for a framework, and calls the watch as woven code would. */
class SearchTest {
  private static final int TRIES = 6_000;

  // The targets, each behind the comparison of the same number.
  private static final int MAGIC = 0;
  private static final int SUM = 1;
  private static final int LONG_LIST = 2;
  private static final int ASSUMED_AWAY = 3;

  @TempDir Path folder;

  /** Of a list of up to 8 numbers from 0 to a million. It fails for a number below -5. */
  static final class Numbers implements Subject {
    private final List<Call> calls =
        singletonList(new Call("T", "numbers", 1, "R", "next", 7, true));
    private final Source size = Source.upTo(1, Kind.SIZE, calls, Source.MAX_SIZE);
    private final Source number = Source.number(2, calls, 32, 0);
    private final boolean stalls;
    boolean isEndless;
    boolean generatorLoops;
    final List<String> inputs = new ArrayList<>();

    Numbers(boolean stalls) {
      this.stalls = stalls;
    }

    Ending property(int[] numbers) throws Throwable {
      long sum = 0;
      for (long step = 0; isEndless && inputs.size() == 9; step++) {
        Watch.longs(step, -1, 5);
      }
      for (int each : numbers) {
        branch(each, 777_777, MAGIC);
        sum += each;
        Watch.ints(each, -5, 4);
        if (each < -5) {
          return Ending.failed(this, null);
        }
      }
      branch(numbers.length > 2 ? 3 * sum + 1 : 0, 1_234_567, SUM);
      branch(Math.min(numbers.length, 40), 40, LONG_LIST);
      if (numbers.length == 1) {
        Assumptions.refuse(new TestAbortedException());
      }
      branch(numbers.length, 1, ASSUMED_AWAY);
      return Ending.PASSED;
    }

    private static void branch(long left, long right, int target) {
      if (Watch.longs(left, right, target) == 0) {
        Watch.probe(target);
      }
    }

    @Override
    public Object[] generate(Tape tape) {
      if (generatorLoops) {
        generatorLoops = false;
        while (Watch.generating != null) {
          Watch.ints(0, 1, 5);
        }
      }
      Choices choices = tape.parameter(0);
      int[] numbers = new int[(int) choices.draw(size, 0, 8)];
      Arrays.setAll(
          numbers, at -> choices.inSpan(3, false, () -> (int) choices.draw(number, 0, 1_000_000)));
      return new Object[] {numbers};
    }

    @Override
    public Ending run(@Nullable Object[] arguments) {
      int[] numbers = (int[]) requireNonNull(arguments[0]);
      inputs.add(Arrays.toString(numbers));
      if (stalls && inputs.size() % 211 == 0) {
        // As on a loaded machine, where some tries wait for a processor.
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(15));
      }
      Watch.enterBody();
      try {
        return property(numbers);
      } catch (Throwable refused) {
        return Ending.DISCARDED;
      } finally {
        Watch.exitBody();
      }
    }

    @Override
    public Class<?> testClass() {
      return Numbers.class;
    }

    @Override
    public Method method() {
      return Arrays.stream(Numbers.class.getDeclaredMethods())
          .filter(it -> it.getName().equals("property"))
          .findFirst()
          .get();
    }

    @Override
    public boolean isGenerated(Parameter parameter) {
      return true;
    }

    @Override
    public List<?> takeTry(Object[] call) {
      return Arrays.asList(call);
    }

    @Override
    public @Nullable Object passed() {
      return null;
    }

    @Override
    public boolean isFromGenerator(Throwable thrown) {
      return false;
    }

    @Override
    public @Nullable String findGenerators() {
      return null;
    }
  }

  /** What a search has told. */
  private static final class Told {
    /** The values of each find's draws, by its key. */
    final Map<String, String> found = new TreeMap<>();

    final List<String> notes = new ArrayList<>();
    JsonObject progress = Json.object();
    String abandoned = "";

    void take(JsonObject event) {
      String kind = event.get("event").asString();
      if (kind.equals("found")) {
        String draws = event.get("choices").asString().replaceAll("\\S*[(\\[)] ?|\\S+[=!]", "");
        found.put(event.get("key").asString().replaceAll(" false.*", ""), draws.trim());
      } else if (kind.equals("abandoned")) {
        abandoned = event.get("reason").asString();
      } else if (kind.equals("note")) {
        notes.add(event.get("message").asString());
      } else if (kind.equals("progress")) {
        progress = event;
      }
    }
  }

  private Told search(Numbers subject, long seed, long budgetMillis, int tries) throws Exception {
    Path work = Files.createTempDirectory(folder, "search");
    JsonArray conditions = Json.array();
    for (int target = MAGIC; target <= ASSUMED_AWAY; target++) {
      conditions.add(
          Json.object()
              .add("target", target)
              .add("site", target)
              .add("relation", "=")
              .add("offset", 0));
    }
    Path example = Paths.get("../../tests/examples/search.json");
    JsonObject json = Json.parse(new String(Files.readAllBytes(example), UTF_8)).asObject();
    JsonObject task = json.get("tasks").asObject().get("PROPERTY").asObject();
    task.set("begun", work.resolve("begun").toString())
        .set("corpus", work.resolve("corpus").toString())
        .set("budgetMillis", budgetMillis)
        .set("maxTries", tries)
        .set("tryMillis", subject.generatorLoops ? 20 : 10_000)
        .set("seed", seed)
        .set("seeksFailures", true)
        .set("observes", false)
        .set("replaysFinds", false)
        .set("numbers", Json.array())
        .set("targets", Json.array(MAGIC, SUM, LONG_LIST, ASSUMED_AWAY))
        .set("conditions", conditions);
    json.set("probes", conditions.size())
        .set("sites", conditions.size())
        .set("tasks", Json.object().add(Numbers.class.getName() + "#property([I)", task));
    SearchPlan plan = new SearchPlan(json);
    Told told = new Told();
    PropertyRun run =
        new PropertyRun(
            plan,
            requireNonNull(plan.task(Numbers.class, subject.method())),
            subject,
            new Journal(event -> told.take(event.get("message").asObject()), 0));
    // The search runs in the place of the framework's first try, and then ends its tries.
    assertThrows(RuntimeException.class, () -> run.take(new Object[] {new int[0]}));
    return told;
  }

  private Told search(Numbers subject, long seed) throws Exception {
    return search(subject, seed, TimeUnit.MINUTES.toMillis(10), TRIES);
  }

  @Test
  void aSeedAndANumberOfTriesRepeatASearchHoweverLongItsTriesTake() throws Exception {
    Numbers quick = new Numbers(false);
    Numbers loaded = new Numbers(true);
    Numbers other = new Numbers(false);
    assertEquals(search(quick, 1).found, search(loaded, 1).found);
    assertEquals(quick.inputs, loaded.inputs);
    assertTrue(quick.inputs.size() >= TRIES);
    search(other, 2);
    assertNotEquals(quick.inputs, other.inputs);
  }

  @Test
  void itGetsPastComparisonsAndBoundsAndShrinksWhatItFinds() throws Exception {
    for (long seed = 1; seed <= 3; seed++) {
      Told told = search(new Numbers(false), seed);
      // The size comes first.
      assertEquals("1 -6", told.found.get("failure"));
      assertTrue(told.found.getOrDefault("target " + MAGIC, "").matches("2 (0 777777|777777 0)"));
      assertEquals("40", told.found.getOrDefault("target " + LONG_LIST, "").replace(" 0", ""));
      String[] sum = told.found.getOrDefault("target " + SUM, "").split(" ", -1);
      assertEquals(411_522, Arrays.stream(sum).skip(1).mapToInt(Integer::parseInt).sum());
      assertEquals(4, told.found.size());
      assertTrue(told.progress.get("discarded").toString().contains("" + ASSUMED_AWAY));
    }
  }

  @Test
  void eachTryIsCreditedToOneMove() throws Exception {
    JsonObject progress = search(new Numbers(false), 1).progress;
    JsonObject moves = progress.get("moves").asObject();
    long tries = 0;
    for (JsonObject.Member move : moves) {
      tries += move.getName().startsWith("change ") ? 0 : count(moves, move.getName(), "tries");
    }
    assertEquals(progress.get("tries").asLong(), tries);
    assertTrue(count(moves, "lift", "finds") > 0 && count(moves, "waive-assumptions", "finds") > 0);
  }

  private static long count(JsonObject moves, String move, String what) {
    return moves.get(move).asObject().get(what).asLong();
  }

  @Test
  void aCountOfStepsEndsATryThatGoesOnAndOn() throws Exception {
    Numbers endless = new Numbers(false);
    endless.isEndless = true;
    Told told = search(endless, 1, TimeUnit.SECONDS.toMillis(90), 20);
    assertEquals("time", told.abandoned);
    // The clock would give each such try 100 s.
    assertEquals(Collections.emptyList(), told.notes);
  }

  @Test
  void aGeneratorThatLoopsWithoutDrawingCostsOnlyItsTry() throws Exception {
    Numbers looping = new Numbers(false);
    looping.generatorLoops = true;
    Told told = search(looping, 1, TimeUnit.SECONDS.toMillis(90), 20);
    assertTrue(told.progress.get("tries").asLong() >= 20);
    assertEquals("", told.abandoned);
  }

  @Test
  void aSearchThatTimeCutsShortSaysSo() throws Exception {
    Told told = search(new Numbers(true), 1, 100, TRIES);
    assertTrue(told.progress.get("tries").asLong() < TRIES);
    assertTrue(told.notes.toString().contains("may not repeat"), told.notes::toString);
  }
}
