package dev.propcov.runner.jqwik;

import dev.propcov.runner.record.Tries;
import dev.propcov.runner.session.Pacing;
import java.util.List;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AroundTryHook;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.lifecycle.TryExecutionResult;
import net.jqwik.api.lifecycle.TryExecutor;
import net.jqwik.api.lifecycle.TryLifecycleContext;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;

/**
 * Hands jqwik's tries to a {@link Pacing}. jqwik finds it as a service, and calls it if patched.
 */
public final class TryHook implements AroundTryHook {
  private static volatile @Nullable Pacing pacing;
  private static volatile boolean isEndless;

  /** Null leaves the tries to jqwik. */
  static void use(@Nullable Pacing given, boolean endless) {
    pacing = given;
    isEndless = endless;
  }

  static @Nullable Pacing pacing() {
    return pacing;
  }

  static boolean isEndless() {
    return isEndless;
  }

  public static int tries(int own) {
    return isEndless ? Integer.MAX_VALUE : own;
  }

  public static ShrinkingMode noShrinking(ShrinkingMode own) {
    return ShrinkingMode.OFF;
  }

  public static boolean hasNext(boolean own) {
    Pacing current = pacing;
    return own && (current == null || current.allowsAnother());
  }

  @Override
  public PropagationMode propagateTo() {
    return PropagationMode.ALL_DESCENDANTS;
  }

  @Override
  public int aroundTryProximity() {
    return Integer.MAX_VALUE;
  }

  @Override
  public TryExecutionResult aroundTry(
      TryLifecycleContext context, TryExecutor executor, List<Object> parameters) throws Throwable {
    try {
      LateTries.enter(context);
      return run(executor, parameters);
    } finally {
      LateTries.leave();
    }
  }

  private static TryExecutionResult run(TryExecutor executor, List<Object> parameters)
      throws Throwable {
    Pacing current = pacing;
    if (current == null || !current.intercepts()) {
      return executor.execute(parameters);
    }
    try {
      current.run(parameters, Internals.onAnyThread(() -> check(executor.execute(parameters))));
      return TryExecutionResult.satisfied();
    } catch (Throwable thrown) {
      if (Tries.discards(thrown)) {
        return TryExecutionResult.invalid();
      }
      throw thrown;
    }
  }

  private static void check(TryExecutionResult result) throws Throwable {
    if (result.status() == TryExecutionResult.Status.INVALID) {
      throw new TestAbortedException();
    }
    if (result.status() == TryExecutionResult.Status.FALSIFIED) {
      throw result.throwable().orElseGet(() -> new AssertionError("the property returned false"));
    }
  }
}
