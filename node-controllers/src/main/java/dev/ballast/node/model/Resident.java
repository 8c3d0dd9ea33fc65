package dev.ballast.node.model;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.ballast.api.cache.Index;
import dev.ballast.api.client.Patch;
import dev.ballast.api.object.Described;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.support.Conditions;
import dev.ballast.support.Tolerations;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.Toleration;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the node controllers need of a pod.
 *
 * @param scheduled when it was bound to its node, in seconds of the epoch
 * @param doomed whether it has the DisruptionTarget condition of a taint's eviction
 */
public record Resident(
    Metadata metadata,
    String node,
    boolean ready,
    long scheduled,
    List<Toleration> tolerations,
    boolean doomed)
    implements Described {
  public static final Kind<Resident> KIND = Kinds.WHOLE_POD.projectedWith(Resident::of);
  public static final Index<Resident> BY_NODE = pod -> List.of(pod.node());
  public static final String DOOM = "DeletionByTaintManager";

  private static final Interner<List<Toleration>> TOLERATIONS = Interners.newWeakInterner();

  /** A longer toleration would overflow an instant. */
  private static final long LONGEST_SECONDS = Duration.ofDays(365_000).toSeconds();

  public static Resident of(Metadata metadata, V1.Pod pod) {
    List<V1.PodCondition> conditions = pod.getStatus().getConditionsList();
    long bound =
        Conditions.find(conditions, "PodScheduled")
            .map(it -> it.getLastTransitionTime().getSeconds())
            .orElse(0L);
    return new Resident(
        metadata,
        pod.getSpec().getNodeName().intern(),
        Conditions.isTrue(conditions, "Ready"),
        Math.max(bound, metadata.created().getEpochSecond()),
        TOLERATIONS.intern(pod.getSpec().getTolerationsList()),
        Conditions.find(conditions, "DisruptionTarget")
            .filter(it -> it.getStatus().equals(Conditions.TRUE) && it.getReason().equals(DOOM))
            .isPresent());
  }

  /** How long it may stay under a NoExecute taint, by its first match; empty for ever. */
  public Optional<Duration> tolerates(NodeTaint taint) {
    Optional<Toleration> match = Tolerations.find(tolerations, taint.toModel());
    if (match.isEmpty()) {
      return Optional.of(Duration.ZERO);
    }
    return match
        .filter(Toleration::hasTolerationSeconds)
        .map(it -> Duration.ofSeconds(Math.clamp(it.getTolerationSeconds(), 0L, LONGEST_SECONDS)));
  }

  /** Changes one condition, provided that the pod is still as it is here. */
  public Patch setting(Json condition) {
    var guard = Map.of("uid", metadata.uid(), "resourceVersion", metadata.version());
    return Patch.strategic(
            Map.of("metadata", guard, "status", Map.of("conditions", List.of(condition))))
        .on("status");
  }
}
