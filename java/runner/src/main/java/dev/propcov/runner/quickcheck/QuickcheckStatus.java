package dev.propcov.runner.quickcheck;

import com.pholser.junit.quickcheck.generator.GenerationStatus;
import dev.propcov.runner.explore.choice.Kind;
import dev.propcov.runner.explore.choice.Source;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Makes choices of what junit-quickcheck derives from the number of the trial. */
final class QuickcheckStatus implements GenerationStatus {
  private static final Source ATTEMPTS = Source.fixed("attempts".hashCode(), Kind.PICK, 0);

  private final QuickcheckRandom random;
  private final int trials;
  private final Map<Key<?>, Object> values = new HashMap<>();
  private int attempts = -1;

  QuickcheckStatus(QuickcheckRandom random, int trials) {
    this.random = random;
    this.trials = Math.max(1, trials);
  }

  @Override
  public int size() {
    return random.size(trials);
  }

  @Override
  public int attempts() {
    if (attempts < 0) {
      attempts = (int) random.choices.draw(ATTEMPTS, 0, trials - 1L);
    }
    return attempts;
  }

  @Override
  public <T> GenerationStatus setValue(Key<T> key, T value) {
    values.put(key, value);
    return this;
  }

  @Override
  public <T> Optional<T> valueOf(Key<T> key) {
    return Optional.ofNullable(key.cast(values.get(key)));
  }
}
