package dev.propcov.runner.jqwik;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import net.jqwik.api.lifecycle.TryLifecycleContext;

/**
 * Ends the shrinking that jqwik abandons. At its time limit jqwik reports the property and leaves a
 * thread trying smaller inputs, whose lines would be credited to the next properties.
 */
final class LateTries {
  private static final int PATIENCE_SECONDS = 5;

  /** The test instances of the properties that have failed. */
  private static final List<Object> ENDED = new CopyOnWriteArrayList<>();

  /** Each try in progress holds the read lock. */
  private static final ReadWriteLock TRIES = new ReentrantReadWriteLock();

  private LateTries() {}

  /** A container such as Spring's may give the same instance to another property. */
  static void allow(Object testInstance) {
    ENDED.removeIf(ended -> ended == testInstance);
  }

  /** Refuses further tries, and waits a little for one that is in progress. */
  static void forbid(Object testInstance) {
    ENDED.add(testInstance);
    try {
      if (TRIES.writeLock().tryLock(PATIENCE_SECONDS, SECONDS)) {
        TRIES.writeLock().unlock();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Call {@link #leave} afterwards, even if this throws. Only an error gets out of the shrinker.
   */
  @SuppressWarnings("LockNotBeforeTry") // The caller has the try.
  static void enter(TryLifecycleContext context) {
    TRIES.readLock().lock();
    try {
      if (!ENDED.isEmpty() && ENDED.stream().anyMatch(ended -> ended == context.testInstance())) {
        throw new Error("the property has ended");
      }
    } catch (NoSuchMethodError early) {
      // These versions shrink on the property's own thread.
    }
  }

  static void leave() {
    TRIES.readLock().unlock();
  }
}
