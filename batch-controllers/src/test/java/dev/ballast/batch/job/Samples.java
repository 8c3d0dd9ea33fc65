package dev.ballast.batch.job;

import static dev.ballast.batch.Models.merged;

import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.Timestamps;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.ContainerStatus;
import io.kubernetes.client.proto.V1.PodStatus;
import io.kubernetes.client.proto.V1Batch.Job;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** Jobs and pods for tables. */
final class Samples {
  static final Instant NOW = Instant.parse("2026-03-01T12:00:00Z");

  private Samples() {}

  static ManagedJob job(String spec, String status) {
    Job.Builder job = Job.newBuilder();
    job.getMetadataBuilder().setNamespace("shop").setName("work").setUid("job-uid");
    merged(job.getSpecBuilder().setParallelism(1).setBackoffLimit(6), spec);
    merged(job.getStatusBuilder(), status);
    return ManagedJob.of(job.build());
  }

  /** Pods are named p0, p1 and so on, in the order of the text. See {@link #pod}. */
  static Tally tally(String spec, String status, String pods) {
    List<JobPod> all = new ArrayList<>();
    for (String pod : pods == null || pods.isEmpty() ? new String[0] : pods.split(",")) {
      all.add(pod("p" + all.size(), pod));
    }
    return new Tally(job(spec, status), all);
  }

  /** A phase, and then words such as {@code deleted}, {@code released} or {@code index=2}. */
  static JobPod pod(String name, String description) {
    List<String> words = List.of(description.strip().split(" "));
    V1.Pod.Builder pod = V1.Pod.newBuilder();
    ObjectMeta.Builder metadata =
        pod.getMetadataBuilder()
            .setNamespace("shop")
            .setName(name)
            .setUid(name)
            .setCreationTimestamp(Timestamps.of(NOW))
            .addFinalizers(JobPod.FINALIZER)
            .addOwnerReferences(
                new Owner("batch/v1", "Job", "work", "job-uid", true, true).toModel());
    PodStatus.Builder status = pod.getStatusBuilder().setPhase(words.getFirst());
    ContainerStatus.Builder container = status.addContainerStatusesBuilder().setName("app");
    for (String word : words.subList(1, words.size())) {
      String[] parts = word.split("=", 2);
      int number = parts.length == 2 ? Integer.parseInt(parts[1]) : 0;
      switch (parts[0]) {
        case "deleted" -> metadata.setDeletionTimestamp(Timestamps.of(NOW));
        case "released" -> metadata.clearFinalizers();
        case "bound" -> pod.getSpecBuilder().setNodeName("node");
        case "ready" ->
            status
                .addConditionsBuilder()
                .setType("Ready")
                .setStatus("True")
                .setLastTransitionTime(Timestamps.of(NOW.minusSeconds(number)));
        case "disrupted" ->
            status.addConditionsBuilder().setType("DisruptionTarget").setStatus("True");
        case "index" -> metadata.putAnnotations(JobPod.INDEX, parts[1]);
        case "failures" -> metadata.putAnnotations(JobPod.FAILURE_COUNT, parts[1]);
        case "ignored" -> metadata.putAnnotations(JobPod.IGNORED_COUNT, parts[1]);
        case "restarts" -> container.setRestartCount(number);
        case "exit" -> container.getStateBuilder().getTerminatedBuilder().setExitCode(number);
        case "init" ->
            status
                .addInitContainerStatusesBuilder()
                .setName("init")
                .getStateBuilder()
                .getTerminatedBuilder()
                .setExitCode(number);
        case "ago" ->
            container
                .getStateBuilder()
                .getTerminatedBuilder()
                .setFinishedAt(Timestamps.of(NOW.minusSeconds(number)));
        default -> throw new IllegalArgumentException(word);
      }
    }
    return JobPod.of(Metadata.of(metadata.build()), pod.build());
  }

  /** Expands the tables' short words for specs and statuses. */
  static String spelled(String text) {
    return (text == null ? "" : text)
        .replaceAll("indexed=(\\d+)", "completionMode: 'Indexed' completions: $1")
        .replaceAll(
            "on42=(\\w+)",
            "podFailurePolicy {rules {action: '$1' onExitCodes {operator: 'In' values: 42}}}")
        .replaceAll("is=(\\w+)", "conditions {type: '$1' status: 'True' reason: 'Earlier'}")
        .replaceAll("listed=(\\w+):(\\w+)", "uncountedTerminatedPods {$1: '$2'}")
        .replace("started", "startTime {seconds: " + NOW.minusSeconds(100).getEpochSecond() + "}");
  }

  static Tally of(String spec, String status, String pods) {
    return tally(spelled(spec), spelled(status), pods);
  }

  static String names(Collection<JobPod> pods) {
    return pods.stream().map(JobPod::uid).collect(Collectors.joining(" "));
  }
}
