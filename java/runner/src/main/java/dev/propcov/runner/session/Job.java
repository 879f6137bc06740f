package dev.propcov.runner.session;

import dev.propcov.runner.weave.Pass;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** What a plan asks of the JVM: to measure, to search, to replay with mutants, or a matrix. */
public interface Job {
  /** The changes that it needs in the classes that load from now on, in their order. */
  List<Pass> passes();

  /** The project's classes that need those changes even if an earlier job has loaded them. */
  default Set<String> classesInUse() {
    return Collections.emptySet();
  }

  void run() throws Exception;
}
