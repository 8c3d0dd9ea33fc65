package dev.ballast.it.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.client.Patch;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Pod;
import dev.ballast.api.object.Selector;
import dev.ballast.batch.job.JobConditions;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import io.kubernetes.client.proto.V1Batch.Job;
import io.kubernetes.client.proto.V1Batch.JobStatus;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Makes Jobs, ends their pods and waits for them. */
record Jobs(TestCluster cluster) {
  static final String FINALIZER = "batch.kubernetes.io/job-tracking";

  /** Its pods run until the test ends them. */
  static Manifest job(String name) {
    return Manifest.of(Kinds.JOB.type(), name)
        .with("spec.template.metadata.labels.app", name)
        .with("spec.template.spec.restartPolicy", "Never")
        .image("app:1");
  }

  static Manifest indexed(String name, int completions) {
    return job(name)
        .with("spec.completionMode", "Indexed")
        .with("spec.completions", completions)
        .with("spec.parallelism", completions);
  }

  /** The command {@code true} succeeds, and {@code false} fails with code 1. */
  static Manifest running(String command, Manifest job) {
    return job.with(
        "spec.template.spec.containers",
        List.of(Map.of("name", "app", "image", "app:1", "command", List.of(command))));
  }

  static String ending(Job job) {
    return JobConditions.finish(job).map(it -> it.getType() + " " + it.getReason()).orElse("");
  }

  /** Moves the clock a second at each look, so that no paced write or back-off is waited out. */
  JobStatus awaitJob(String name, Predicate<Job> test) {
    return cluster
        .await(
            Kinds.JOB,
            name,
            job -> {
              cluster.clock().advance(Duration.ofSeconds(1));
              return test.test(job);
            })
        .getStatus();
  }

  JobStatus awaitEnd(String name, String ending) {
    JobStatus status = awaitJob(name, JobConditions::isFinished);
    assertThat(ending(cluster.get(Kinds.JOB, name))).isEqualTo(ending);
    return status;
  }

  /** Waits for so many ready pods, and returns them by name. */
  List<Pod> awaitReady(String name, int count) {
    return await()
        .until(
            () -> pods(name).stream().filter(it -> it.isActive() && it.ready()).toList(),
            it -> it.size() == count);
  }

  void awaitEvent(String name, String words) {
    await()
        .untilAsserted(() -> assertThat(cluster.events(name)).anyMatch(it -> it.contains(words)));
  }

  List<Pod> pods(String name) {
    return cluster.list(Kinds.POD.labelled(Selector.of(Map.of("app", name)))).stream()
        .sorted(Comparator.comparing(it -> it.metadata().name()))
        .toList();
  }

  void exit(Pod pod, int code) {
    var container =
        Map.of(
            "name",
            "app",
            "image",
            "app:1",
            "state",
            Map.of("terminated", Map.of("exitCode", code)));
    var status =
        Map.of(
            "phase", code == 0 ? "Succeeded" : "Failed", "containerStatuses", List.of(container));
    cluster
        .writer()
        .patch(Kinds.POD, pod.metadata().key(), Patch.merge(Map.of("status", status)).on("status"));
  }

  void awaitAllReleased() {
    await()
        .untilAsserted(() ->
            assertThat(cluster.list(Kinds.POD))
                .allMatch(it -> it.metadata().finalizers().isEmpty()));
  }
}
