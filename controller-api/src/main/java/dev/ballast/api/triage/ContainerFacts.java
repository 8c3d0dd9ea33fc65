package dev.ballast.api.triage;

import dev.ballast.api.object.Timestamps;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.ContainerStateTerminated;
import io.kubernetes.client.proto.V1.ContainerStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A container that is waiting, has failed or has restarted.
 *
 * @param waiting why it waits; empty if it does not
 * @param message what its kubelet says of that
 * @param end how it last ended, if it has
 * @param memoryLimit empty if it has none
 */
record ContainerFacts(
    String name,
    boolean init,
    boolean ready,
    int restarts,
    String waiting,
    String message,
    @Nullable ContainerStateTerminated end,
    String memoryLimit) {
  private static final Set<String> STARTING = Set.of("ContainerCreating", "PodInitializing");

  /** Among equals the first counts, since an init container holds up those that follow it. */
  static Optional<ContainerFacts> mostTelling(V1.Pod pod) {
    return Stream.concat(
            pod.getStatus().getInitContainerStatusesList().stream()
                .filter(it -> !hasSucceeded(it))
                .map(it -> of(it, true, pod.getSpec().getInitContainersList())),
            pod.getStatus().getContainerStatusesList().stream()
                .map(it -> of(it, false, pod.getSpec().getContainersList())))
        .filter(it -> !it.ready || it.restarts > 0)
        .min(
            Comparator.comparing((ContainerFacts it) -> !it.isBlocked())
                .thenComparing(ContainerFacts::ready)
                .thenComparingInt(it -> -it.restarts)
                .thenComparing(it -> it.end == null || it.end.getExitCode() == 0));
  }

  private static boolean hasSucceeded(ContainerStatus status) {
    return status.getState().hasTerminated()
        && status.getState().getTerminated().getExitCode() == 0;
  }

  private static ContainerFacts of(ContainerStatus status, boolean init, List<V1.Container> specs) {
    V1.ContainerState ended =
        status.getState().hasTerminated() ? status.getState() : status.getLastState();
    return new ContainerFacts(
        status.getName(),
        init,
        status.getReady(),
        status.getRestartCount(),
        status.getState().getWaiting().getReason(),
        status.getState().getWaiting().getMessage(),
        ended.hasTerminated() ? ended.getTerminated() : null,
        specs.stream()
            .filter(it -> it.getName().equals(status.getName()))
            .findFirst()
            .map(it -> it.getResources().getLimitsMap().get("memory"))
            .map(it -> it.getString())
            .orElse(""));
  }

  /** Whether it waits for a reason other than an ordinary start. */
  boolean isBlocked() {
    return !waiting.isEmpty() && !STARTING.contains(waiting);
  }

  /** Whether it ended within {@code time} before {@code now}. */
  boolean endedWithin(Duration time, Instant now) {
    return end != null && Timestamps.read(end.getFinishedAt()).plus(time).isAfter(now);
  }

  /** How it last ended, such as "OOMKilled (exit code 137) at its memory limit of 64Mi". */
  String ending() {
    if (end == null) {
      return "an end that its kubelet no longer reports";
    }
    String how =
        (end.getReason().isEmpty() ? "an exit" : end.getReason())
            + " (exit code "
            + end.getExitCode()
            + ")";
    if (wasOomKilled()) {
      return how
          + (memoryLimit.isEmpty()
              ? ", with no memory limit of its own"
              : ", with a memory limit of " + memoryLimit);
    }
    return Words.saying(how, end.getMessage());
  }

  boolean wasOomKilled() {
    return end != null && end.getReason().equals("OOMKilled");
  }
}
