package dev.ballast.batch.job;

import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Pod.Phase;
import dev.ballast.api.object.Timestamps;
import dev.ballast.support.Conditions;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.ContainerStatus;
import io.kubernetes.client.proto.V1.PodCondition;
import io.kubernetes.client.proto.V1.PodStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a Job's pod is doing.
 *
 * @param readySince null unless it is ready
 * @param restarts of all its containers together
 * @param mostRestarts of any one of them
 * @param failures the counted failures of its index before it, from its annotation
 * @param ignoredFailures the same for those that a failure policy ignored
 * @param ended when it stopped, as near as its status tells
 * @param exits its containers that ended with a code other than 0, init containers last
 * @param conditions each as {@link #condition} spells it
 */
record Run(
    Phase phase,
    boolean scheduled,
    @Nullable Instant readySince,
    int restarts,
    int mostRestarts,
    int index,
    int failures,
    int ignoredFailures,
    Instant ended,
    List<Exit> exits,
    List<String> conditions) {
  static final Run NONE =
      new Run(
          Phase.UNKNOWN,
          false,
          null,
          0,
          0,
          JobPod.NO_INDEX,
          0,
          0,
          Instant.EPOCH,
          List.of(),
          List.of());

  record Exit(String container, int code) {}

  static Run of(Metadata metadata, V1.Pod pod) {
    PodStatus status = pod.getStatus();
    Phase phase = phase(status.getPhase());
    List<ContainerStatus> containers = new ArrayList<>(status.getContainerStatusesList());
    containers.addAll(status.getInitContainerStatusesList());
    int restarts = 0;
    int mostRestarts = 0;
    for (ContainerStatus container : containers) {
      restarts += container.getRestartCount();
      mostRestarts = Math.max(mostRestarts, container.getRestartCount());
    }
    // Only a failure that has yet to be counted meets the failure policy.
    boolean judged = phase != Phase.SUCCEEDED && metadata.finalizers().contains(JobPod.FINALIZER);
    return new Run(
        phase,
        !pod.getSpec().getNodeName().isEmpty(),
        readiness(status, Conditions.TRUE).orElse(null),
        restarts,
        mostRestarts,
        number(pod, JobPod.INDEX, JobPod.NO_INDEX),
        number(pod, JobPod.FAILURE_COUNT, 0),
        number(pod, JobPod.IGNORED_COUNT, 0),
        ended(metadata, pod, containers),
        judged ? exits(containers) : List.of(),
        judged ? conditions(status) : List.of());
  }

  static String condition(String type, String status) {
    return type + "=" + status;
  }

  boolean isReady() {
    return readySince != null;
  }

  /** How many pods of its index came before it. */
  long earlierAttempts() {
    return (long) failures + ignoredFailures;
  }

  private static Phase phase(String phase) {
    return switch (phase) {
      case "Running" -> Phase.RUNNING;
      case "Succeeded" -> Phase.SUCCEEDED;
      case "Failed" -> Phase.FAILED;
      case "Unknown" -> Phase.UNKNOWN;
      default -> Phase.PENDING;
    };
  }

  private static int number(V1.Pod pod, String annotation, int otherwise) {
    String text = pod.getMetadata().getAnnotationsOrDefault(annotation, "");
    try {
      int number = text.isEmpty() ? otherwise : Integer.parseInt(text);
      return number < 0 ? otherwise : number;
    } catch (NumberFormatException _) {
      return otherwise;
    }
  }

  /** Since when its Ready condition has had this status. */
  private static Optional<Instant> readiness(PodStatus pod, String status) {
    for (PodCondition condition : pod.getConditionsList()) {
      if (condition.getType().equals("Ready") && condition.getStatus().equals(status)) {
        return Optional.of(Timestamps.read(condition.getLastTransitionTime()));
      }
    }
    return Optional.empty();
  }

  private static Instant ended(Metadata metadata, V1.Pod pod, List<ContainerStatus> containers) {
    long last = 0;
    for (ContainerStatus container : containers) {
      if (!container.getState().hasTerminated()) {
        last = 0;
        break;
      }
      last = Math.max(last, container.getState().getTerminated().getFinishedAt().getSeconds());
    }
    if (last > 0) {
      return Instant.ofEpochSecond(last);
    }
    Instant deleted = metadata.deleted();
    return readiness(pod.getStatus(), Conditions.FALSE)
        .filter(Instant.EPOCH::isBefore)
        .orElse(
            deleted == null
                ? metadata.created()
                : deleted.minusSeconds(pod.getMetadata().getDeletionGracePeriodSeconds()));
  }

  private static List<Exit> exits(List<ContainerStatus> containers) {
    return List.copyOf(
        containers.stream()
            .map(it -> new Exit(it.getName(), it.getState().getTerminated().getExitCode()))
            .filter(exit -> exit.code() != 0)
            .toList());
  }

  private static List<String> conditions(PodStatus status) {
    return status.getConditionsList().stream()
        .map(it -> condition(it.getType(), it.getStatus()).intern())
        .toList();
  }
}
