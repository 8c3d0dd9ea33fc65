package dev.ballast.apps.daemonset;

import dev.ballast.api.Controller;
import dev.ballast.api.Flag;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Selector;
import dev.ballast.support.ControllerRevisions;
import io.kubernetes.client.proto.V1Apps.DaemonSet;

/** Declares the DaemonSet controller. */
public final class DaemonSetController {
  private static final Kind<DaemonSet> KIND = Kinds.DAEMON_SET;

  private DaemonSetController() {}

  public static Controller<DaemonSet> declare() {
    return ControllerRevisions.declare(
            Controller.of("daemonset-controller", KIND),
            KIND,
            set -> Selector.of(set.getSpec().getSelector()))
        .alias("daemonset")
        .account("daemon-set-controller")
        .queueName("daemonset")
        .workers(
            Flag.integer(
                "concurrent-daemonset-syncs", 2, "How many DaemonSets are reconciled at once."))
        .watches(DaemonPod.KIND)
        .watches(DaemonNode.KIND)
        .rivalWrites(KIND.type(), "status")
        .mayOn(KIND, "status", "update")
        .may(Kinds.POD, "create", "patch", "delete")
        .runs(term -> DaggerDaemonSetComponent.factory().create(term).reconciler());
  }
}
