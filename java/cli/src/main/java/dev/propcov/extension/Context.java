package dev.propcov.extension;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What an extension knows and may do during one call. Only PropCov implements it. */
public interface Context {
  /** The value of one of the extension's properties; empty if it has none. */
  String property(String name);

  /**
   * The value of a property that must have one.
   *
   * @throws IllegalArgumentException if it has none, with words on how to give it
   */
  String requiredProperty(String name);

  /** The property {@code Options}, split at spaces outside quotes. */
  List<String> options();

  /** The extension's {@code env}. */
  Map<String, String> environment();

  /** The project's root folder. */
  Path directory();

  /** The path from there to the sub-project; empty if the whole project is meant. */
  String subProject();

  /** Shows the user a warning. */
  void warn(String message);

  /**
   * Runs a program in a folder, with no shell and with the extension's {@code env}, and returns its
   * exit code. The user sees its output. It is ended with its descendants at the step's time-out.
   */
  int exitCode(Path folder, List<String> command) throws IOException, InterruptedException;

  /** As {@link #exitCode}, but any code other than 0 fails the step. */
  default void run(Path folder, List<String> command) throws IOException, InterruptedException {
    int code = exitCode(folder, command);
    if (code != 0) {
      throw new IOException(
          command.get(0) + " ended with code " + code + " in " + folder + "; its output is above");
    }
  }
}
