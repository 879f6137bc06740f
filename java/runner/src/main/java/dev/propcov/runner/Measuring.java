package dev.propcov.runner;

import dev.propcov.runner.explore.Explorer;
import dev.propcov.runner.plan.Plan;
import dev.propcov.runner.session.Adapters;
import dev.propcov.runner.session.Job;
import dev.propcov.runner.weave.Edges;
import dev.propcov.runner.weave.Pass;
import java.util.ArrayList;
import java.util.List;

/** The job of running properties as the build would, for their coverage. */
final class Measuring implements Job {
  private final Plan plan;
  private final Adapters adapters;

  Measuring(Plan plan, Adapters adapters) {
    this.plan = plan;
    this.adapters = adapters;
  }

  /** If a search may follow, the frameworks and generators get its hooks while they still can. */
  @Override
  public List<Pass> passes() {
    List<Pass> passes = new ArrayList<>();
    passes.add(new Edges(adapters.bodies));
    passes.addAll(plan.next == null ? adapters.forRun() : adapters.forSearch(Explorer::misfit));
    return passes;
  }

  @Override
  public void run() {
    adapters.run(plan.properties);
  }
}
