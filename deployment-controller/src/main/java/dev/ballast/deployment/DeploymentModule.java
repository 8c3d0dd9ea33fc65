package dev.ballast.deployment;

import static dev.ballast.api.object.Kinds.DEPLOYMENT;
import static dev.ballast.api.object.Kinds.POD;
import static dev.ballast.api.object.Kinds.REPLICA_SET;

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import dev.ballast.api.Flag;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Session;
import dev.ballast.api.object.Selector;
import dev.ballast.deployment.explain.DeploymentExplainer;
import dev.ballast.deployment.rollout.Rollouts;
import dev.ballast.deployment.status.HandBack;
import dev.ballast.deployment.status.StatusPublisher;
import dev.ballast.support.Adopters;
import io.kubernetes.client.proto.V1Apps.Deployment;
import java.util.List;

/** The Deployment controller, its explainer and {@code ballast hand-back}. */
public final class DeploymentModule implements ControllerModule {
  private static final Adopters<Deployment> ADOPTERS =
      new Adopters<>(DEPLOYMENT, it -> Selector.of(it.getSpec().getSelector()));

  static final Flag<Integer> WORKERS =
      Flag.integer("concurrent-deployment-syncs", 5, "Deployments that are reconciled at once.");

  @Override
  public List<Controller<?>> controllers() {
    return List.of(
        Controller.of("deployment-controller", DEPLOYMENT)
            .alias("deployment")
            .queueName("deployment")
            .owns(REPLICA_SET)
            .watches(Rollouts.SET_METADATA, ADOPTERS.of(Rollouts.SET_METADATA))
            .watches(POD)
            .folding(PodTrigger.FOLDING)
            .may(DEPLOYMENT, "get", "update")
            .mayOn(DEPLOYMENT, "status", "update")
            .mayOn(DEPLOYMENT, "finalizers", "update")
            .may(REPLICA_SET, "get", "create", "update", "patch", "delete")
            .workers(WORKERS)
            .flags(StatusPublisher.EXTRA_CONDITIONS)
            .runs(term -> DaggerDeploymentComponent.builder().term(term).build().reconciler()));
  }

  @Override
  public List<Object> commands(Session session) {
    return List.of(new HandBack(session));
  }

  @Override
  public List<Explainer> explainers() {
    return List.of(new DeploymentExplainer());
  }
}
