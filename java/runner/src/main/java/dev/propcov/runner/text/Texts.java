package dev.propcov.runner.text;

import dev.propcov.runner.observe.Sketch;
import dev.propcov.runner.secret.Secrets;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns the user's values into text of a bounded size and without secrets, even if their own
 * methods throw.
 */
public final class Texts {
  private static final int MAX_TEXT = 2_000;
  private static final int MAX_TRACE = 32_000;
  private static final int MAX_FRAMES = 100;
  private static final long HURRIED_NANOS = TimeUnit.SECONDS.toNanos(2);

  private Texts() {}

  public static String shorten(String text) {
    return shorten(text, MAX_TEXT);
  }

  private static String shorten(String text, int limit) {
    if (text.length() <= limit) {
      return text;
    }
    int end = Character.isHighSurrogate(text.charAt(limit - 1)) ? limit - 1 : limit;
    return text.substring(0, end) + "... (" + text.length() + " characters)";
  }

  /** JSON as UTF-8. Half of a surrogate pair has no bytes, so its string gets Java's escape. */
  public static byte[] bytesOf(String json) {
    StringBuilder text = new StringBuilder(json.length());
    for (int at = 0; at < json.length(); ) {
      int code = json.codePointAt(at);
      at += Character.charCount(code);
      if (code >= Character.MIN_SURROGATE && code <= Character.MAX_SURROGATE) {
        text.append("\\\\u").append(Integer.toHexString(code));
      } else {
        text.appendCodePoint(code);
      }
    }
    return text.toString().getBytes(StandardCharsets.UTF_8);
  }

  public static String value(@Nullable Object value) {
    try {
      return Sketch.of(value, MAX_TEXT, String::valueOf);
    } catch (RuntimeException | Error thrown) {
      return "<toString() threw " + thrown.getClass().getName() + ">";
    }
  }

  /**
   * Prints values for a JVM that must end. They share a short time, after which their fields are
   * shown in the place of their own {@code toString}.
   */
  public static Function<@Nullable Object, String> hurried() {
    long deadline = System.nanoTime() + HURRIED_NANOS;
    return value -> {
      FutureTask<String> printing = new FutureTask<>(() -> value(value));
      Thread thread = new Thread(printing, "propcov-print");
      thread.setDaemon(true);
      try {
        thread.start();
        return printing.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      } catch (ExecutionException | InterruptedException | TimeoutException | OutOfMemoryError e) {
        return Sketch.of(value, MAX_TEXT);
      }
    };
  }

  /** The throwable, and its cause if that adds anything. */
  public static String summary(Throwable thrown) {
    String summary = value(thrown).replaceAll("^\\s+|\\s+$", "");
    Throwable cause = thrown.getCause();
    if (cause == null) {
      return summary;
    }
    String more = value(cause).trim();
    return summary.contains(more) ? summary : summary + "\ncaused by " + more;
  }

  public static String stackTrace(Throwable thrown) {
    StringWriter text = new StringWriter();
    try {
      thrown.printStackTrace(new PrintWriter(text));
    } catch (RuntimeException | Error broken) {
      text.write(frames(thrown.getClass().getName(), thrown.getStackTrace()));
    }
    return shorten(Secrets.mask(text.toString()), MAX_TRACE);
  }

  public static String frames(String heading, StackTraceElement[] frames) {
    StringBuilder text = new StringBuilder(heading);
    for (int i = 0; i < Math.min(frames.length, MAX_FRAMES); i++) {
      StackTraceElement frame = frames[i];
      // Made anew, without the loader and module that a thread's frames would print.
      text.append("\n\tat ")
          .append(
              new StackTraceElement(
                  frame.getClassName(),
                  frame.getMethodName(),
                  frame.getFileName(),
                  frame.getLineNumber()));
    }
    return shorten(text.toString(), MAX_TRACE);
  }
}
