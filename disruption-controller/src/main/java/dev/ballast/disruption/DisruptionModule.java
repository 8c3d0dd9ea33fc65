package dev.ballast.disruption;

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import dev.ballast.api.Flag;
import dev.ballast.api.Permission;
import dev.ballast.api.Term;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.object.Kinds;
import java.util.List;

/** The controller of PodDisruptionBudgets. */
public final class DisruptionModule implements ControllerModule {
  static final Flag<Boolean> IGNORE_UNSCALABLE =
      Flag.toggle(
          "budgets-ignore-unscalable-pods",
          true,
          "Leave pods whose owner has no scale, such as a Job's, out of a budget; if false they"
              + " close it.");

  @Override
  public List<Controller<?>> controllers() {
    return List.of(
        Controller.of("disruption-controller", Kinds.BUDGET)
            .alias("disruption")
            .queueName("disruption")
            .eventSource("controllermanager")
            .watches(Kinds.POD)
            .watches(Kinds.DEPLOYMENT)
            .watches(Kinds.REPLICA_SET)
            .watches(Kinds.REPLICATION_CONTROLLER)
            .watches(Kinds.STATEFUL_SET)
            .flags(IGNORE_UNSCALABLE)
            .mayOn(Kinds.BUDGET, "status", "update")
            .mayOn(Kinds.POD, "status", "patch")
            .may(new Permission("*", "*/scale", List.of("get")))
            .runs(DisruptionModule::wire));
  }

  private static BudgetReconciler wire(Term term) {
    DisruptionComponent component = DaggerDisruptionComponent.factory().create(term);
    component.staleTargets().addTo(term.loops());
    return component.reconciler();
  }

  @Override
  public List<Explainer> explainers() {
    return List.of(new BudgetExplainer());
  }
}
