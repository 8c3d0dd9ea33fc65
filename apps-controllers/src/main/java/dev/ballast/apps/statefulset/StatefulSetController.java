package dev.ballast.apps.statefulset;

import dev.ballast.api.Controller;
import dev.ballast.api.FeatureGate;
import dev.ballast.api.Flag;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Selector;
import dev.ballast.support.ControllerRevisions;
import dev.ballast.support.FailedPodBackoff;
import io.kubernetes.client.proto.V1Apps.StatefulSet;
import java.time.Duration;

/** Declares the StatefulSet controller. */
public final class StatefulSetController {
  public static final FeatureGate MAX_UNAVAILABLE = FeatureGate.alpha("MaxUnavailableStatefulSet");

  private static final Kind<StatefulSet> KIND = Kinds.STATEFUL_SET;

  private StatefulSetController() {}

  public static Controller<StatefulSet> declare() {
    return ControllerRevisions.declare(
            Controller.of("statefulset-controller", KIND),
            KIND,
            set -> Selector.of(set.getSpec().getSelector()))
        .alias("statefulset")
        .queueName("statefulset")
        .workers(
            Flag.integer(
                "concurrent-statefulset-syncs", 5, "How many StatefulSets are reconciled at once."))
        .flags(FailedPodBackoff.LONGEST, FeatureGate.FLAG)
        .owns(Kinds.POD)
        .watches(Kinds.POD, Members::setsConcerned)
        .watches(VolumeClaims.KIND, VolumeClaims::setsConcerned)
        .folding(Duration.ofMillis(10))
        .rivalWrites(KIND.type(), "status")
        .mayOn(KIND, "status", "update")
        .may(Kinds.POD, "get", "create", "patch", "delete")
        .mayOn(Kinds.POD, "finalizers", "update")
        // Where OwnerReferencesPermissionEnforcement is on, changing a claim's owners takes delete.
        .may(Kinds.CLAIM, "get", "create", "update", "delete")
        .runs(term -> DaggerStatefulSetComponent.factory().create(term).reconciler());
  }
}
