package dev.propcov.runner.quickcheck;

import com.pholser.junit.quickcheck.generator.Gen;
import com.pholser.junit.quickcheck.generator.GenerationStatus;
import com.pholser.junit.quickcheck.internal.Ranges;
import com.pholser.junit.quickcheck.random.SourceOfRandomness;
import dev.propcov.runner.explore.Explorer;
import dev.propcov.runner.explore.choice.Call;
import dev.propcov.runner.explore.choice.Source;
import dev.propcov.runner.explore.choice.Tape;
import dev.propcov.runner.explore.framework.Calls;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The hooks in junit-quickcheck's generators and in the project's. */
public final class QuickcheckGenerators {
  /** The sizes of what a generated function returns. */
  private static final int RESULT_SIZE = 10;

  private static List<Object> parameters = new ArrayList<>();

  private QuickcheckGenerators() {}

  /** The list gets the context of each parameter that junit-quickcheck sets up from now on. */
  static void collectInto(List<Object> list) {
    parameters = list;
  }

  public static @Nullable Object parameter(@Nullable Object none, Object[] call) {
    if (Explorer.isSearching()) {
      parameters.add(call[0]);
    }
    return null;
  }

  /** Stands in for one generator's call of another, whose draws get a span. */
  public static @Nullable Object generate(
      Object generator, SourceOfRandomness random, GenerationStatus status, int number) {
    Call call = Calls.get(number);
    Tape tape = Tape.current();
    if (random instanceof QuickcheckRandom) {
      return run((Gen<?>) generator, (QuickcheckRandom) random, status, call.id);
    }
    if (tape == null || !call.owner.endsWith("$LambdaInvocationHandler")) {
      return ((Gen<?>) generator).generate(random, status);
    }
    // A generated function has just seeded its source with the hash of its arguments.
    QuickcheckRandom ours = new QuickcheckRandom(tape.seeded(random.seed()));
    return run(
        (Gen<?>) generator,
        ours,
        new QuickcheckStatus(ours, RESULT_SIZE),
        generator.getClass().getName().hashCode());
  }

  static @Nullable Object run(
      Gen<?> generator, QuickcheckRandom random, GenerationStatus status, int site) {
    String name = generator.getClass().getName();
    boolean isDistinct =
        name.endsWith("SetGenerator")
            || name.endsWith("MapGenerator")
            || name.endsWith("HashtableGenerator");
    return random.choices.<@Nullable Object>inSpan(
        site, isDistinct, () -> generator.generate(random, status));
  }

  /** Stands in for {@code Ranges.choose}. */
  public static BigInteger choose(SourceOfRandomness random, BigInteger min, BigInteger max) {
    return random instanceof QuickcheckRandom
        ? ((QuickcheckRandom) random).whole(min, max, Source.BIG_BITS)
        : Ranges.choose(random, min, max);
  }
}
