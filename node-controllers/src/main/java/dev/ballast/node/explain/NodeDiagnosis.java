package dev.ballast.node.explain;

import dev.ballast.api.command.Explanation;
import dev.ballast.api.command.Explanation.Line;
import dev.ballast.node.lifecycle.Zone;
import dev.ballast.node.model.NodeTaint;
import dev.ballast.node.model.NodeView;
import dev.ballast.node.model.Renewal;
import dev.ballast.node.model.Resident;
import dev.ballast.support.Conditions;
import dev.ballast.support.net.Cidr;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A node's health, and when its pods go. It cannot know the manager's flags or when that first saw
 * a taint, so it gives the earliest times.
 *
 * @param all every node of the cluster
 */
record NodeDiagnosis(
    NodeView node, List<NodeView> all, Optional<Renewal> lease, List<Resident> pods, Instant now) {
  private static final int SHOWN = 20;
  private static final String CHECK_MANAGER =
      "check that a manager runs node-lifecycle-controller.";

  Explanation explanation() {
    List<Line> details = new ArrayList<>();
    details.add(Line.of("Conditions: " + new TreeMap<>(node.conditions())));
    lease
        .map(it -> Duration.between(Instant.EPOCH.plus(it.time(), ChronoUnit.MICROS), now))
        .ifPresent(age ->
            details.add(
                Line.of("Its Lease was renewed " + age.toSeconds() + "s ago, by its own clock")));
    zone()
        .ifPresent(zone ->
            details.add(
                Line.of(
                    "In its zone %d of %d nodes are not ready"
                        .formatted(zone.unhealthy(), zone.size()))));
    details.add(
        Line.of(
            "Pod ranges: "
                + (node.podCidrs().isEmpty() ? "none" : String.join(", ", node.podCidrs()))));
    details.add(
        new Line(
            "Taints: " + node.taints().size(),
            node.taints().stream().map(it -> Line.of(it.toString())).toList()));
    details.add(
        new Line(
            "Pods: " + pods.size(),
            pods.stream().flatMap(pod -> fate(pod).stream()).limit(SHOWN).toList()));
    return new Explanation(verdict(), advice(), details, Map.of());
  }

  private String verdict() {
    String health =
        switch (node.status(NodeView.READY)) {
          case Conditions.TRUE -> "It is ready";
          case Conditions.FALSE -> "Its kubelet reports that it is not ready";
          case Conditions.UNKNOWN -> "Its kubelet has stopped reporting";
          default -> "Its kubelet has never reported";
        };
    if (!node.noExecuteTaints().isEmpty()) {
      return health + ", and pods that do not tolerate its taints are evicted.";
    }
    return health + (node.isReady() ? "." : ", and no pod is being evicted.");
  }

  private List<String> advice() {
    List<String> advice = new ArrayList<>();
    sharers()
        .forEach(other ->
            advice.add(
                "Node "
                    + other.name()
                    + " has an overlapping pod range. Delete one of the two, and let it register"
                    + " again."));
    if (node.isReady()) {
      if (node.taints().stream()
          .anyMatch(it ->
              it.key().equals(NodeTaint.NOT_READY) || it.key().equals(NodeTaint.UNREACHABLE))) {
        advice.add("It still has the taint of an unready node: " + CHECK_MANAGER);
      }
      return advice;
    }
    advice.add("Look at its kubelet, and at that one's way to the API server.");
    if (node.noExecuteTaints().isEmpty()) {
      advice.add(
          Zone.areAllDown(Zone.survey(all, NodeView::isReady).values())
              ? "No node is ready, so eviction is off until one is."
              : "Nodes wait their turn for eviction, which slows or stops while most of a zone is"
                  + " not ready. Otherwise "
                  + CHECK_MANAGER);
    }
    if (node.isUnknown() && pods.stream().anyMatch(pod -> pod.metadata().isDeleting())) {
      advice.add(
          "Its pods stay terminating. If the machine is surely off, delete the node or taint it"
              + " node.kubernetes.io/out-of-service:NoExecute.");
    }
    return advice;
  }

  private Optional<Zone> zone() {
    return Optional.ofNullable(Zone.survey(all, NodeView::isReady).get(Zone.of(node)));
  }

  private Stream<NodeView> sharers() {
    List<Cidr> own = node.podCidrs().stream().map(Cidr::parse).toList();
    return all.stream()
        .filter(other -> !other.name().equals(node.name()))
        .filter(other ->
            other.podCidrs().stream()
                .map(Cidr::parse)
                .anyMatch(range -> own.stream().anyMatch(range::overlaps)));
  }

  private Optional<Line> fate(Resident pod) {
    if (pod.metadata().isDeleting()) {
      return Optional.of(Line.of(pod.metadata().key() + " is terminating"));
    }
    return node.noExecuteTaints().stream()
        .flatMap(taint -> pod.tolerates(taint).map(time -> Map.entry(taint, time)).stream())
        .min(
            Comparator.comparing(
                it -> Objects.requireNonNullElse(it.getKey().timeAdded(), now).plus(it.getValue())))
        .map(it -> Line.of(pod.metadata().key() + " " + limit(pod, it.getKey(), it.getValue())));
  }

  private String limit(Resident pod, NodeTaint taint, Duration tolerated) {
    if (tolerated.isZero()) {
      return "does not tolerate " + taint;
    }
    String limit = "tolerates " + taint + " for " + tolerated.toSeconds() + "s";
    Instant added = taint.timeAdded();
    if (added == null) {
      return limit;
    }
    long left =
        Math.max(added.getEpochSecond(), pod.scheduled())
            + tolerated.toSeconds()
            - now.getEpochSecond();
    return limit + (left > 0 ? ", and has at least " + left + "s left" : ", which have passed");
  }
}
