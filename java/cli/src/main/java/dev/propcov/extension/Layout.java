package dev.propcov.extension;

import java.nio.file.Path;
import java.util.List;

/** Where a module's code is. All but sources may be folders or jars. */
public interface Layout {
  /** The code whose coverage counts. */
  List<Path> mainClasses();

  List<Path> testClasses();

  /** The rest of the tests' class path, with the test framework and its launcher. */
  List<Path> libraries();

  /** The folders of main and test sources. Those that a build system gives are read as UTF-8. */
  List<Path> sourceRoots();

  static Layout of(
      List<Path> mainClasses,
      List<Path> testClasses,
      List<Path> libraries,
      List<Path> sourceRoots) {
    return new Layout() {
      @Override
      public List<Path> mainClasses() {
        return mainClasses;
      }

      @Override
      public List<Path> testClasses() {
        return testClasses;
      }

      @Override
      public List<Path> libraries() {
        return libraries;
      }

      @Override
      public List<Path> sourceRoots() {
        return sourceRoots;
      }
    };
  }
}
