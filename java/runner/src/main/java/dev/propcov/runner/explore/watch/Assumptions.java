package dev.propcov.runner.explore.watch;

import dev.propcov.runner.record.Tries;
import dev.propcov.runner.weave.MemberPatch;
import dev.propcov.runner.weave.Patch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Lets a try go on past an assumption that does not hold. That shows which code only the refused
 * inputs would run.
 */
public final class Assumptions {
  private static volatile boolean areWaived;
  private static volatile boolean wasBroken;

  private Assumptions() {}

  /** For JUnit's classes of assumptions, and a framework's own. */
  public static List<Patch> patches(String... own) {
    List<String> classes = new ArrayList<>(Arrays.asList(own));
    classes.addAll(Arrays.asList("org/junit/Assume", "org/junit/jupiter/api/Assumptions"));
    List<Patch> patches = new ArrayList<>();
    classes.forEach(
        it -> patches.add(MemberPatch.atThrow(it, Assumptions.class, "refuse").optional()));
    return patches;
  }

  /** For the next try. */
  public static void waive() {
    wasBroken = false;
    areWaived = true;
  }

  /** Returns whether the try went past one. */
  public static boolean restore() {
    areWaived = false;
    return wasBroken;
  }

  /** Stands in for {@code throw} in the frameworks' methods that assume. */
  public static void refuse(Throwable refusal) throws Throwable {
    if (!areWaived || !Watch.isCounting || !Tries.discards(refusal)) {
      throw refusal;
    }
    wasBroken = true;
  }
}
