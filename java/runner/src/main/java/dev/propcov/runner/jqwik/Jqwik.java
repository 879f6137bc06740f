package dev.propcov.runner.jqwik;

import dev.propcov.runner.plan.Planned;
import dev.propcov.runner.platform.Platform;
import dev.propcov.runner.session.Searching;
import dev.propcov.runner.session.Session;
import dev.propcov.runner.weave.CallPatch;
import dev.propcov.runner.weave.MemberPatch;
import dev.propcov.runner.weave.Patch;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs jqwik's properties and examples, with no failure database. */
public final class Jqwik extends Platform {
  private static final String ENGINE = "net/jqwik/engine/";

  private static final String LOOP = ENGINE + "properties/GenericProperty";
  private static final String CONFIGURATION = ENGINE + "descriptor/PropertyConfiguration";

  public Jqwik() {
    super("jqwik");
  }

  @Override
  public List<Patch> patches() {
    return Arrays.asList(
        // Before 1.4, no configuration parameter turns the database off.
        CallPatch.ofResult(
                ENGINE + "DefaultJqwikConfiguration",
                ENGINE + "JqwikProperties",
                "databasePath",
                Jqwik.class,
                "noDatabase")
            .optional(),
        // Before 1.3.4, nothing but reflection sets these.
        MemberPatch.writable(CONFIGURATION, "tries").optional(),
        MemberPatch.writable(CONFIGURATION, "seed").optional(),
        // The setting for tries also sizes the values, so only the loop may see a larger one.
        CallPatch.ofResult(LOOP, CONFIGURATION, "getTries", TryHook.class, "tries"),
        CallPatch.ofResult(
            LOOP, ENGINE + "execution/ParametersGenerator", "hasNext", TryHook.class, "hasNext"),
        MemberPatch.synchronizing(ENGINE + "facades/StatisticsFacadeImpl", "collectorByLabel"),
        MemberPatch.synchronizing(ENGINE + "hooks/statistics/StatisticsCollectorImpl", "collect"));
  }

  @Override
  public List<Patch> replayPatches() {
    return Collections.singletonList(
        CallPatch.ofResult(LOOP, CONFIGURATION, "getShrinkingMode", TryHook.class, "noShrinking"));
  }

  @Override
  public Searching searching() {
    return new JqwikSearch();
  }

  public static String noDatabase(String path) {
    return "";
  }

  @Override
  protected void prepare(Planned property, Session session) {
    JqwikHook.expect(property, session);
  }

  @Override
  protected @Nullable List<?> counterexample() {
    return JqwikHook.counterexample();
  }
}
