package dev.ballast.replicaset;

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import dev.ballast.api.Flag;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Selector;
import dev.ballast.support.Adopters;
import dev.ballast.support.FailedPodBackoff;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** The controllers of ReplicaSets and ReplicationControllers. */
public final class ReplicaSetModule implements ControllerModule {
  @Override
  public List<Controller<?>> controllers() {
    return List.of(
        declare("replicaset", Kinds.REPLICA_SET, it -> Selector.of(it.getSpec().getSelector()))
            .workers(Flag.integer("concurrent-replicaset-syncs", 16, workersHelp("ReplicaSets")))
            .queueName("replicaset")
            .runs(term -> DaggerSetComponent.factory().create(term).replicaSets()),
        declare(
                "replicationcontroller",
                Kinds.REPLICATION_CONTROLLER,
                it -> Selector.of(it.getSpec().getSelectorMap()))
            .workers(Flag.integer("concurrent-rc-syncs", 16, workersHelp("ReplicationControllers")))
            .queueName("replicationmanager")
            .account("replication-controller")
            .eventSource("replication-controller")
            .runs(term -> DaggerSetComponent.factory().create(term).replicationControllers()));
  }

  @Override
  public List<Explainer> explainers() {
    return List.of(
        new SetExplainer<>(new ReplicaSets(), "rs"),
        new SetExplainer<>(new ReplicationControllers(), "rc"));
  }

  private static <T> Controller.Builder<T> declare(
      String name, Kind<T> kind, Function<T, Selector> selectorOf) {
    return Controller.of(name + "-controller", kind)
        .alias(name)
        .owns(Kinds.POD)
        .watches(Kinds.POD, new Adopters<>(kind, selectorOf).of(Kinds.POD))
        .folding(Duration.ofMillis(50))
        .flags(FailedPodBackoff.LONGEST)
        .may(kind, "get")
        .mayOn(kind, "status", "update")
        .mayOn(kind, "finalizers", "update")
        .may(Kinds.POD, "create", "patch", "delete");
  }

  private static String workersHelp(String kinds) {
    return "How many " + kinds + " are reconciled at once.";
  }
}
