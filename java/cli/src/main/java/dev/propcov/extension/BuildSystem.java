package dev.propcov.extension;

import java.io.IOException;

/**
 * Builds a project, and says where its classes are. PropCov runs the properties itself. Every build
 * system has the properties {@code LocalDirectory}, {@code TargetPath} and {@code Options}.
 */
public interface BuildSystem extends Extension {
  /** Removes what earlier builds made. */
  void clean(Context context) throws IOException, InterruptedException;

  /** Compiles main and test code, and makes the jars that the configuration names. */
  void build(Context context) throws IOException, InterruptedException;

  /** Says how the tests run. It may be called in a later run than {@link #build}. */
  Layout describe(Context context) throws IOException, InterruptedException;

  /** The folder of the build's output, from that of the project or sub-project. */
  default String outputFolder() {
    return "target";
  }
}
