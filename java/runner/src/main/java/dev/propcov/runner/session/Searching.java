package dev.propcov.runner.session;

import dev.propcov.runner.weave.Pass;
import dev.propcov.runner.weave.Patch;
import java.util.List;

/**
 * The part of an adapter that lets its framework be searched. As a pass, it numbers the calls in
 * generators. Nothing that it weaves changes a run while there is no search.
 */
public interface Searching extends Pass {
  /** They hand each property and try to {@code Explorer}, and each draw to its tape. */
  List<Patch> patches();
}
