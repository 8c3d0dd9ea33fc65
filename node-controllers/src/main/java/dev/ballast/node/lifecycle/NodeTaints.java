package dev.ballast.node.lifecycle;

import dev.ballast.node.model.NodeTaint;
import dev.ballast.node.model.NodeView;
import dev.ballast.support.Conditions;
import dev.ballast.support.Tolerations;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Decides a node's taints from its conditions. Others' taints, and their order, stay. */
final class NodeTaints {
  /** What may become of the NoExecute taint of a node that is not ready. */
  enum Eviction {
    /** It is kept, or replaced by the other, but not added. */
    WAIT,
    /** It is the node's turn. */
    BEGIN,
    /** Every zone is down, so it goes. */
    WITHDRAW
  }

  private static final String UNSCHEDULABLE = "node.kubernetes.io/unschedulable";
  private static final Map<String, String> BY_CONDITION =
      Map.of(
          "MemoryPressure", "node.kubernetes.io/memory-pressure",
          "DiskPressure", "node.kubernetes.io/disk-pressure",
          "PIDPressure", "node.kubernetes.io/pid-pressure",
          "NetworkUnavailable", "node.kubernetes.io/network-unavailable");

  private NodeTaints() {}

  static boolean awaitsTurn(NodeView node) {
    return forHealth(node).isPresent()
        && node.taints().stream().noneMatch(NodeTaint::evictsForHealth);
  }

  static List<NodeTaint> next(NodeView node, Eviction eviction, Instant now) {
    List<NodeTaint> taints = new ArrayList<>(node.taints());
    keep(taints, NodeTaints::closesForHealth, noSchedule(node), Tolerations.NO_SCHEDULE, now);
    if (node.isReady() || eviction == Eviction.WITHDRAW) {
      taints.removeIf(NodeTaint::evictsForHealth);
    } else if (eviction == Eviction.BEGIN || !awaitsTurn(node)) {
      forHealth(node)
          .ifPresent(key ->
              keep(taints, NodeTaint::evictsForHealth, Set.of(key), Tolerations.NO_EXECUTE, now));
    }
    return taints;
  }

  /** Leaves just {@code keys} among the taints that are {@code ours}. */
  private static void keep(
      List<NodeTaint> taints,
      Predicate<NodeTaint> ours,
      Set<String> keys,
      String effect,
      Instant now) {
    taints.removeIf(taint -> ours.test(taint) && !keys.contains(taint.key()));
    for (String key : keys) {
      if (taints.stream().noneMatch(taint -> ours.test(taint) && taint.key().equals(key))) {
        taints.add(new NodeTaint(key, "", effect, now));
      }
    }
  }

  private static Set<String> noSchedule(NodeView node) {
    Set<String> keys = new TreeSet<>();
    forHealth(node).ifPresent(keys::add);
    BY_CONDITION.forEach((condition, key) -> {
      if (node.status(condition).equals(Conditions.TRUE)) {
        keys.add(key);
      }
    });
    if (node.unschedulable()) {
      keys.add(UNSCHEDULABLE);
    }
    return keys;
  }

  private static boolean closesForHealth(NodeTaint taint) {
    return taint.effect().equals(Tolerations.NO_SCHEDULE)
        && (BY_CONDITION.containsValue(taint.key())
            || List.of(NodeTaint.NOT_READY, NodeTaint.UNREACHABLE, UNSCHEDULABLE)
                .contains(taint.key()));
  }

  private static Optional<String> forHealth(NodeView node) {
    return switch (node.status(NodeView.READY)) {
      case Conditions.FALSE -> Optional.of(NodeTaint.NOT_READY);
      case Conditions.UNKNOWN -> Optional.of(NodeTaint.UNREACHABLE);
      default -> Optional.empty();
    };
  }
}
