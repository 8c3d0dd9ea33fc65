package dev.ballast.api.triage;

import dev.ballast.api.object.Described;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Timestamps;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.PodCondition;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a diagnosis needs of a pod. A cluster's worth must fit in a command's memory.
 *
 * @param since when it last became ready or unready, or else was created
 * @param outcome the reason and message in its own status, such as that of an eviction
 * @param scheduling its false {@code PodScheduled} condition
 * @param container the container that says most about its trouble
 * @param unmetGates its readiness gates that are not true
 * @param tolerated for how many seconds it tolerates a lost node; negative for ever
 */
record PodFacts(
    Metadata metadata,
    String node,
    String phase,
    boolean ready,
    Instant since,
    String outcome,
    @Nullable PodCondition scheduling,
    @Nullable ContainerFacts container,
    List<String> claims,
    List<String> unmetGates,
    long tolerated)
    implements Described {
  static final Kind<PodFacts> KIND = Kinds.WHOLE_POD.projectedWith(PodFacts::of);
  private static final Set<String> LOST_NODE =
      Set.of("node.kubernetes.io/unreachable", "node.kubernetes.io/not-ready", "");

  static PodFacts of(Metadata metadata, V1.Pod pod) {
    V1.PodStatus status = pod.getStatus();
    Optional<PodCondition> ready = condition(status, "Ready");
    return new PodFacts(
        metadata,
        pod.getSpec().getNodeName(),
        status.getPhase().intern(),
        ready.filter(PodFacts::holds).isPresent(),
        ready
            .map(it -> Timestamps.read(it.getLastTransitionTime()))
            .filter(Instant.EPOCH::isBefore)
            .orElse(metadata.created()),
        Words.saying(status.getReason(), status.getMessage()),
        condition(status, "PodScheduled").filter(it -> !holds(it)).orElse(null),
        ContainerFacts.mostTelling(pod).orElse(null),
        pod.getSpec().getVolumesList().stream()
            .flatMap(volume -> claimOf(metadata, volume))
            .toList(),
        pod.getSpec().getReadinessGatesList().stream()
            .map(V1.PodReadinessGate::getConditionType)
            .filter(gate -> condition(status, gate).filter(PodFacts::holds).isEmpty())
            .toList(),
        pod.getSpec().getTolerationsList().stream()
            .filter(it ->
                LOST_NODE.contains(it.getKey())
                    && (it.getEffect().isEmpty() || it.getEffect().equals("NoExecute")))
            .mapToLong(
                it -> it.hasTolerationSeconds() ? Math.max(0, it.getTolerationSeconds()) : -1)
            .findFirst()
            .orElse(0));
  }

  private static Stream<String> claimOf(Metadata pod, V1.Volume volume) {
    V1.VolumeSource source = volume.getVolumeSource();
    if (source.hasEphemeral()) {
      return Stream.of(pod.name() + "-" + volume.getName());
    }
    return source.hasPersistentVolumeClaim()
        ? Stream.of(source.getPersistentVolumeClaim().getClaimName())
        : Stream.empty();
  }

  private static Optional<PodCondition> condition(V1.PodStatus status, String type) {
    return status.getConditionsList().stream().filter(it -> it.getType().equals(type)).findFirst();
  }

  private static boolean holds(PodCondition condition) {
    return condition.getStatus().equals("True");
  }

  String name() {
    return metadata.name();
  }

  boolean hasFailed() {
    return phase.equals("Failed");
  }

  boolean isFinished() {
    return hasFailed() || phase.equals("Succeeded");
  }

  boolean isActive() {
    return !isFinished() && !metadata.isDeleting();
  }
}
