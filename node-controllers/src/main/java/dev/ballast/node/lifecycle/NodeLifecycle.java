package dev.ballast.node.lifecycle;

import dagger.Component;
import dev.ballast.api.Controller;
import dev.ballast.api.Flag;
import dev.ballast.api.GoDuration;
import dev.ballast.api.Term;
import dev.ballast.node.model.NodeView;
import dev.ballast.node.model.Renewal;
import dev.ballast.node.model.Resident;
import java.time.Duration;
import javax.inject.Singleton;

/** Declares the node life cycle controller. */
public final class NodeLifecycle {
  public static final Flag<Duration> GRACE_PERIOD =
      positive(
          "node-monitor-grace-period",
          "50s",
          "How long a node may be silent before it is marked Unknown.");
  static final Flag<Duration> STARTUP_GRACE_PERIOD =
      Flag.duration(
          "node-startup-grace-period", "1m0s", "The same, for a node that has never reported.");
  static final Flag<Duration> PERIOD =
      positive("node-monitor-period", "5s", "How often the nodes' heartbeats are checked.");
  static final Flag<Double> RATE =
      number(
          "node-eviction-rate",
          "0.1",
          "How many unhealthy nodes of a zone start to be emptied each second.");
  static final Flag<Double> SECONDARY_RATE =
      number(
          "secondary-node-eviction-rate",
          "0.01",
          "The same, in a large zone that is partly disrupted.");
  static final Flag<Double> UNHEALTHY_THRESHOLD =
      number(
          "unhealthy-zone-threshold",
          "0.55",
          "The part of a zone's nodes, and at least 3, that disrupt it by not being ready.");
  static final Flag<Integer> LARGE_ZONE =
      Flag.integer(
          "large-cluster-size-threshold",
          50,
          "In a partly disrupted zone of no more nodes than this, eviction stops.");

  @Singleton
  @Component(dependencies = Term.class)
  interface Wiring {
    NodeReconciler nodes();

    NodeMonitor monitor();
  }

  private NodeLifecycle() {}

  public static Controller<NodeView> controller() {
    return Controller.of("node-lifecycle-controller", NodeView.KIND)
        .alias("nodelifecycle")
        .account("node-controller")
        .eventSource("node-controller")
        .queueName("node_lifecycle_controller")
        .watches(Renewal.KIND)
        .watches(Resident.KIND)
        .may(NodeView.KIND, "get", "patch")
        .mayOn(NodeView.KIND, "status", "patch")
        .mayOn(Resident.KIND, "status", "patch")
        .rivalWrites(NodeView.KIND.type(), "", "spec", "taints")
        .rivalWrites(NodeView.KIND.type(), "", "metadata", "labels", "beta.kubernetes.io/os")
        .flags(
            GRACE_PERIOD,
            STARTUP_GRACE_PERIOD,
            PERIOD,
            RATE,
            SECONDARY_RATE,
            UNHEALTHY_THRESHOLD,
            LARGE_ZONE)
        .runs(term -> {
          Wiring wiring = DaggerNodeLifecycle_Wiring.builder().term(term).build();
          term.loops().every("node_monitor", term.flags().get(PERIOD), wiring.monitor()::pass);
          return wiring.nodes();
        });
  }

  private static Flag<Duration> positive(String name, String fallback, String help) {
    return new Flag<>(
        name,
        Duration.class,
        fallback,
        help,
        text -> {
          Duration value = GoDuration.parse(text);
          if (!value.isPositive()) {
            throw new IllegalArgumentException("'" + text + "' is not above zero");
          }
          return value;
        });
  }

  private static Flag<Double> number(String name, String fallback, String help) {
    return new Flag<>(
        name,
        Double.class,
        fallback,
        help,
        text -> {
          double value = Double.parseDouble(text);
          if (!(value >= 0)) {
            throw new IllegalArgumentException("'" + text + "' is not a number of 0 or more");
          }
          return value;
        });
  }
}
