package dev.ballast.apps.daemonset;

import dev.ballast.api.Result;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tells when nodes hold one set's rollout up. They are never passed over, since the new pod may be
 * what brought them down.
 */
final class HeldRollout {
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(3);
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Duration REMINDER = Duration.ofMinutes(10);
  private static final int NAMED = 3;

  private Map<String, Instant> holdingSince = Map.of();
  private Instant nextLook = Instant.MIN;
  private String said = "";
  private Instant saidAt = Instant.EPOCH;

  /**
   * Names the holders that are down, or have had their time. It looks only now and then, because
   * they may be many.
   *
   * @return when to call again
   */
  Result review(
      NodeLedger ledger,
      Function<String, Optional<DaemonNode>> nodes,
      Instant now,
      Consumer<String> warn) {
    if (!RollingUpdate.isUnfinished(ledger)) {
      holdingSince = Map.of();
      said = "";
      return Result.done();
    }
    if (!now.isBefore(nextLook)) {
      nextLook = now.plus(BETWEEN_LOOKS);
      List<String> holders = RollingUpdate.holders(ledger);
      Map<String, Instant> before = holdingSince;
      holdingSince =
          holders.stream()
              .collect(Collectors.toMap(node -> node, node -> before.getOrDefault(node, now)));
      Instant longAgo = now.minus(PATIENCE).minusSeconds(ledger.set().minReadySeconds());
      List<String> overdue =
          holders.stream()
              .filter(node ->
                  holdingSince.getOrDefault(node, now).isBefore(longAgo)
                      || nodes.apply(node).map(DaemonNode::down).orElse(true)
                      || outstaysGrace(ledger.state(node), now))
              .toList();
      String message =
          overdue.isEmpty() ? "" : "The rollout waits for " + describe(ledger, overdue, nodes);
      if (!message.isEmpty() && (!message.equals(said) || now.isAfter(saidAt.plus(REMINDER)))) {
        warn.accept(message);
        saidAt = now;
      }
      said = message;
    }
    return Result.againAt(nextLook);
  }

  /** For example "node a (the node is not ready, and pod agent-2x8kq is terminating)". */
  static String describe(
      NodeLedger ledger, List<String> names, Function<String, Optional<DaemonNode>> nodes) {
    return names.stream()
            .limit(NAMED)
            .map(name -> "node %s (%s)".formatted(name, trouble(ledger, name, nodes.apply(name))))
            .collect(Collectors.joining(", "))
        + (names.size() > NAMED ? " and " + (names.size() - NAMED) + " more" : "");
  }

  private static String trouble(NodeLedger ledger, String name, Optional<DaemonNode> node) {
    String prefix =
        node.map(it -> it.down() ? "the node is not ready, and " : "")
            .orElse("the node is gone, and ");
    List<DaemonPod> pods = ledger.podsOn(name);
    if (pods.isEmpty()) {
      return prefix + "its pod is not created yet";
    }
    DaemonPod pod = pods.getLast();
    List<String> unmet = node.map(pod::unmetSelector).orElse(List.of());
    String state;
    if (pod.isTerminating()) {
      state = "is terminating";
    } else if (!unmet.isEmpty()) {
      state = "selects " + String.join(",", unmet) + ", which the node lacks";
    } else if (pod.isFinished()) {
      state = "has ended";
    } else {
      state =
          pod.isReady()
              ? "is waiting out minReadySeconds"
              : pod.bound() ? "is not ready" : "is not scheduled";
    }
    return prefix + "pod " + pod.name() + " " + state;
  }

  private static boolean outstaysGrace(NodeState node, Instant now) {
    return node.pods().stream()
        .flatMap(pod -> Stream.ofNullable(pod.metadata().deleted()))
        .anyMatch(deadline -> deadline.plus(BETWEEN_LOOKS).isBefore(now));
  }
}
