package dev.ballast.apps.daemonset;

import dev.ballast.support.NodeSelectors;
import dev.ballast.support.Tolerations;
import io.kubernetes.client.proto.V1.PodSpec;
import io.kubernetes.client.proto.V1.Toleration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Where a DaemonSet's pods belong.
 *
 * @param spec the template's, with the tolerations that every daemon gets
 */
record Placement(PodSpec spec) {
  /** How a node suits a DaemonSet. */
  enum Fit {
    /** It should run a pod. */
    RUN,
    /** It gets no pod, but one that is there may stay. */
    STAY,
    /** It must have none. */
    LEAVE,
    /** There is no such node. */
    GONE
  }

  static Placement of(PodSpec template) {
    List<Toleration> tolerations = new ArrayList<>(template.getTolerationsList());
    for (String taint : List.of("not-ready", "unreachable")) {
      tolerate(tolerations, taint, Tolerations.NO_EXECUTE);
    }
    for (String taint :
        List.of("disk-pressure", "memory-pressure", "pid-pressure", "unschedulable")) {
      tolerate(tolerations, taint, Tolerations.NO_SCHEDULE);
    }
    if (template.getHostNetwork()) {
      tolerate(tolerations, "network-unavailable", Tolerations.NO_SCHEDULE);
    }
    return new Placement(
        template.toBuilder().clearTolerations().addAllTolerations(tolerations).build());
  }

  Fit fit(@Nullable DaemonNode node) {
    if (node == null) {
      return Fit.GONE;
    }
    List<Toleration> tolerations = spec.getTolerationsList();
    if (!NodeSelectors.allow(spec, node.metadata())
        || !Tolerations.tolerateAll(tolerations, node.taints(), Tolerations.NO_EXECUTE)) {
      return Fit.LEAVE;
    }
    return Tolerations.tolerateAll(tolerations, node.taints(), Tolerations.NO_SCHEDULE)
        ? Fit.RUN
        : Fit.STAY;
  }

  /** The spec of one node's pod. The scheduler binds it, so priorities and preemption apply. */
  PodSpec on(String node) {
    PodSpec.Builder pinned = spec.toBuilder();
    pinned
        .getAffinityBuilder()
        .getNodeAffinityBuilder()
        .setRequiredDuringSchedulingIgnoredDuringExecution(NodeSelectors.only(node));
    return pinned.build();
  }

  /** Adds a toleration, or takes the time limit off the template's own. */
  private static void tolerate(List<Toleration> tolerations, String taint, String effect) {
    Toleration always =
        Toleration.newBuilder()
            .setKey("node.kubernetes.io/" + taint)
            .setOperator("Exists")
            .setEffect(effect)
            .build();
    Predicate<Toleration> same =
        it ->
            it.getKey().equals(always.getKey())
                && it.getOperator().equals("Exists")
                && it.getEffect().equals(effect);
    if (tolerations.stream().noneMatch(same)) {
      tolerations.add(always);
    }
    tolerations.replaceAll(it -> same.test(it) ? always : it);
  }
}
