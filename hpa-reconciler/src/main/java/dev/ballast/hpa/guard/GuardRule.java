package dev.ballast.hpa.guard;

import dev.ballast.api.object.Kinds;
import dev.ballast.api.workload.ReplicasGuard;
import dev.ballast.hpa.scaling.Behavior;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscaler;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscalerSpec;

/** Which cuts in a workload's {@code replicas} the guard refuses. */
public final class GuardRule {
  static final String ANNOTATION = "ballast.dev/replicas-guard";

  private GuardRule() {}

  /** Whether the autoscaler wants its target guarded. */
  public static boolean guards(HorizontalPodAutoscaler autoscaler) {
    ObjectMeta metadata = autoscaler.getMetadata();
    return !metadata.hasDeletionTimestamp()
        && !metadata.getAnnotationsOrDefault(ANNOTATION, "").equalsIgnoreCase("false");
  }

  /** Whether pods would go. Zero is how people switch a workload off, so it is no such cut. */
  static boolean isCut(ReplicasGuard.Workload workload) {
    return workload.replicas() > 0
        && workload.replicas() < workload.actedOn()
        && !isRevision(workload);
  }

  /** Whether a manifest's cut is refused under an autoscaler with this spec. */
  static boolean refuses(HorizontalPodAutoscalerSpec spec, ReplicasGuard.Workload workload) {
    return workload.replicas() < Behavior.inRange(spec, workload.actedOn());
  }

  // A rollout must be able to shrink its own sets.
  private static boolean isRevision(ReplicasGuard.Workload workload) {
    return workload
        .metadata()
        .controller()
        .filter(
            owner -> owner.is(Kinds.DEPLOYMENT.type()) || owner.kind().equals("DeploymentConfig"))
        .isPresent();
  }
}
