package dev.propcov.runner.mutate.line;

import dev.propcov.runner.explore.framework.Members;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * What woven tests call with all that the main code hands them: results, exceptions, what a call
 * leaves in its receiver and arguments, and the calls of the tests' own code and mocks. Only the
 * thread that runs the try is followed.
 */
public final class Outputs {
  /** A call of the main code in a test. */
  static final class Site {
    final String call;
    final String testClass;
    final int line;

    Site(String call, String testClass, int line) {
      this.call = call;
      this.testClass = testClass;
      this.line = line;
    }
  }

  private static final List<Site> SITES = new CopyOnWriteArrayList<>();

  /** The test's instance in the last try. */
  static @Nullable Object instance;

  private static @Nullable Thread thread;
  private static @Nullable Sight sight;

  /** How many calls of the main code are open. */
  private static int depth;

  private static int outermost;
  private static int arguments;

  private Outputs() {}

  static synchronized int site(String call, String testClass, int line) {
    SITES.add(new Site(call, testClass, line));
    return SITES.size() - 1;
  }

  /** With null, nothing is recorded. */
  static void showTo(@Nullable Sight given) {
    thread = given == null ? null : Thread.currentThread();
    sight = given;
    depth = 0;
  }

  private static @Nullable Sight sight() {
    return thread != null && thread.equals(Thread.currentThread()) ? sight : null;
  }

  public static void runsOn(Object test) {
    instance = test;
  }

  public static void enter(int site) {
    if (sight() != null && depth++ == 0) {
      outermost = site;
    }
  }

  public static void returned(@Nullable Object result, int site) {
    depth -= sight() == null ? 0 : 1;
    made(result, site);
  }

  public static void made(@Nullable Object result, int site) {
    Sight own = sight();
    if (own != null) {
      own.begin(SITES.get(site), SITES.get(site).call, "");
      own.see("%s", result);
    }
  }

  /** {@code thrown} is null if the call returned nothing. */
  public static void ended(@Nullable Object thrown, int site) {
    Sight own = sight();
    if (own != null) {
      depth--;
      own.begin(SITES.get(site), SITES.get(site).call, "");
      own.note(thrown == null ? "returns" : "throws " + thrown.getClass().getSimpleName());
    }
  }

  /** After a call: its receiver as 0, and its arguments from 1. */
  public static void left(@Nullable Object value, int position) {
    Sight own = sight();
    if (own != null) {
      own.see(position == 0 ? "after %s, it" : "after %s, arg" + position, value);
    }
  }

  /** {@code method} tells it from others of the same name. */
  public static void calledBack(String name, String method) {
    Sight own = sight();
    if (own != null && depth > 0) {
      own.begin(SITES.get(outermost), name, method);
      own.note(Sight.CALLED);
      arguments = 0;
    }
  }

  public static void argument(@Nullable Object value) {
    Sight own = sight();
    if (own != null && depth > 0) {
      own.see("in the call of %s, arg" + ++arguments, value);
    }
  }

  /** With Mockito's {@code Invocation}. */
  public static void mocked(Object invocation) {
    if (sight() == null || depth == 0) {
      return;
    }
    try {
      Method method = (Method) Members.call(invocation, "getMethod");
      if (!method.getDeclaringClass().equals(Object.class)) {
        calledBack(
            method.getDeclaringClass().getSimpleName() + "." + method.getName() + "(...)", "");
        for (Object value : (Object[]) Members.call(invocation, "getArguments")) {
          argument(value);
        }
      }
    } catch (ReflectiveOperationException otherVersion) {
      // Its calls then go unseen, which can hide a difference and cannot invent one.
    }
  }
}
