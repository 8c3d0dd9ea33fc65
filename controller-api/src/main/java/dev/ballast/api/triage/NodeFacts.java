package dev.ballast.api.triage;

import dev.ballast.api.object.Described;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Timestamps;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.NodeCondition;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a diagnosis needs of a node.
 *
 * @param unready its {@code Ready} condition, unless that is true or missing
 * @param pressures its other conditions that are true, each of which is a fault
 * @param tainted when it got the taint that evicts an unready node's pods
 */
record NodeFacts(
    Metadata metadata,
    @Nullable NodeCondition unready,
    List<String> pressures,
    @Nullable Instant tainted)
    implements Described {
  static final Kind<NodeFacts> KIND = Kinds.NODE.projectedWith(NodeFacts::of);
  private static final Set<String> FAULTS =
      Set.of("MemoryPressure", "DiskPressure", "PIDPressure", "NetworkUnavailable");

  static NodeFacts of(Metadata metadata, V1.Node node) {
    List<NodeCondition> conditions = node.getStatus().getConditionsList();
    return new NodeFacts(
        metadata,
        conditions.stream()
            .filter(it -> it.getType().equals("Ready") && !it.getStatus().equals("True"))
            .findFirst()
            .orElse(null),
        conditions.stream()
            .filter(it -> FAULTS.contains(it.getType()) && it.getStatus().equals("True"))
            .map(it -> Words.saying(it.getType(), it.getMessage()))
            .toList(),
        node.getSpec().getTaintsList().stream()
            .filter(it ->
                it.getEffect().equals("NoExecute")
                    && it.getKey().startsWith("node.kubernetes.io/")
                    && it.hasTimeAdded())
            .map(it -> Timestamps.read(it.getTimeAdded()))
            .findFirst()
            .orElse(null));
  }

  /** Why it runs no pod, and when {@code pods} will be evicted; empty if it is ready. */
  Optional<RootCause> loss(List<PodFacts> pods, Instant now) {
    if (unready == null) {
      return Optional.empty();
    }
    Instant since = Timestamps.read(unready.getLastTransitionTime());
    String lasting = since.isAfter(Instant.EPOCH) ? " for " + Words.span(since, now) : "";
    String state =
        unready.getStatus().equals("Unknown")
            ? "has not reported" + lasting
            : Words.saying("has not been ready" + lasting, unready.getMessage());
    return Optional.of(cause(metadata.name(), state + ". " + eviction(pods, now)));
  }

  static RootCause cause(String node, String state) {
    return new RootCause(
        "node/" + node,
        "The node " + node + " " + state,
        "ballast explain node/" + Words.quoted(node));
  }

  private String eviction(List<PodFacts> pods, Instant now) {
    OptionalLong soonest =
        pods.stream()
            .filter(PodFacts::isActive)
            .mapToLong(PodFacts::tolerated)
            .filter(seconds -> seconds >= 0)
            .min();
    if (soonest.isEmpty()) {
      return pods.stream().anyMatch(pod -> pod.metadata().isDeleting())
          ? "Its evicted pods stay terminating until it returns or is deleted"
          : "No pod on it is due to be evicted";
    }
    if (tainted == null) {
      return "Its pods will be evicted "
          + soonest.getAsLong()
          + "s after it is tainted, which it is not yet";
    }
    Instant due = tainted.plusSeconds(Math.min(soonest.getAsLong(), Integer.MAX_VALUE));
    return due.isAfter(now)
        ? "Its pods will be evicted from " + due + ", in " + Words.span(now, due)
        : "Its pods were due to be evicted at " + due;
  }
}
