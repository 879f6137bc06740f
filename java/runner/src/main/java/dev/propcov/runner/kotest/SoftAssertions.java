package dev.propcov.runner.kotest;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * Under {@code assertSoftly}, Kotest keeps a failed assertion for the end of the block, so a try
 * inside it would seem to pass. For the time of a try, this makes assertions throw.
 */
final class SoftAssertions {
  private final Method getCollector;
  private final Method getMode;
  private final Method setMode;
  private final Object hard;
  private @Nullable Object collector;
  private @Nullable Object mode;

  SoftAssertions() throws ReflectiveOperationException {
    Class<?> modes = Class.forName("io.kotest.assertions.ErrorCollectionMode");
    getCollector =
        Class.forName("io.kotest.assertions.jvmerrorcollector").getMethod("getErrorCollector");
    getMode = getCollector.getReturnType().getMethod("getCollectionMode");
    setMode = getCollector.getReturnType().getMethod("setCollectionMode", modes);
    hard = modes.getField("Hard").get(null);
  }

  /** Call it inside the try's coroutine, whose context brings the test's collector. */
  void suspend() throws ReflectiveOperationException {
    collector = getCollector.invoke(null);
    mode = getMode.invoke(collector);
    setMode.invoke(collector, hard);
  }

  void resume() throws ReflectiveOperationException {
    if (collector != null) {
      setMode.invoke(collector, mode);
      collector = null;
    }
  }
}
