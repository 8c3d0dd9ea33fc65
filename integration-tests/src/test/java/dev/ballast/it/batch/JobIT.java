package dev.ballast.it.batch;

import static dev.ballast.it.batch.Jobs.FINALIZER;
import static dev.ballast.it.batch.Jobs.indexed;
import static dev.ballast.it.batch.Jobs.job;
import static dev.ballast.it.batch.Jobs.running;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Owner;
import dev.ballast.batch.BatchModule;
import dev.ballast.it.NeedsKubernetes134;
import dev.ballast.testkit.Controllers;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import io.kubernetes.client.proto.V1Batch.JobStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class JobIT {
  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final Jobs jobs = new Jobs(cluster);

  @Test
  @NeedsKubernetes134
  void eachEndingHasUpstreamsReasonAndCountsAndATakeoverWritesNothing() {
    Controllers controllers = cluster.run(new BatchModule());
    cluster.create(
        running("true", job("plain").with("spec.completions", 3).with("spec.parallelism", 2)));
    cluster.create(running("false", job("twice").with("spec.backoffLimit", 1)));
    cluster.create(running("false", indexed("each", 2).with("spec.backoffLimitPerIndex", 1)));
    var failJob =
        Map.of("action", "FailJob", "onExitCodes", Map.of("operator", "In", "values", List.of(42)));
    cluster.create(indexed("fatal", 3).with("spec.podFailurePolicy.rules", List.of(failJob)));
    cluster.create(
        indexed("leader", 3)
            .with("spec.successPolicy.rules", List.of(Map.of("succeededIndexes", "0"))));
    cluster.create(job("steady"));
    Json foreign = cluster.create(job("foreign").with("spec.managedBy", "example.com/queue"));
    jobs.exit(jobs.awaitReady("fatal", 3).getLast(), 42);
    jobs.exit(jobs.awaitReady("leader", 3).getFirst(), 0);

    assertThat(jobs.awaitEnd("plain", "Complete CompletionsReached").getSucceeded()).isEqualTo(3);
    assertThat(jobs.awaitEnd("fatal", "Failed PodFailurePolicy").getFailed()).isEqualTo(3);
    assertThat(jobs.awaitEnd("leader", "Complete SuccessPolicy").getFailed()).isZero();
    assertThat(jobs.awaitEnd("twice", "Failed BackoffLimitExceeded").getFailed()).isEqualTo(2);
    JobStatus each = jobs.awaitEnd("each", "Failed FailedIndexes");
    assertThat(each.getFailedIndexes()).isEqualTo("0,1");
    assertThat(each.getFailed()).isEqualTo(4);
    jobs.awaitJob("steady", it -> it.getStatus().getReady() == 1);
    jobs.awaitEvent("fatal", "failed with exit code 42 matching FailJob rule at index 0");
    assertThat(cluster.pods().created()).isEqualTo(3 + 2 + 4 + 3 + 3 + 1);
    assertThat(cluster.get(Kind.json(Kinds.JOB.type()), "foreign")).isEqualTo(foreign);
    assertThat(controllers.metrics())
        .contains(
            "job_controller_jobs_finished_total{completion_mode=\"Indexed\",reason=\"SuccessPolicy\",result=\"succeeded\"}"
                + " 1.0",
            "job_controller_job_pods_finished_total{completion_mode=\"NonIndexed\",result=\"succeeded\"}"
                + " 3.0",
            "name=\"job_orphan_pod\"");

    controllers.stop();
    cluster.network().forget();
    controllers.start();
    await().until(() -> controllers.metrics().contains("job_controller_job_syncs_total{"));
    assertThat(cluster.network().writes()).isEmpty();
  }

  @Test
  void suspendingIsNoFailureAndResumingRestartsTheDeadlineWhichStillHolds() {
    cluster.run(new BatchModule());
    cluster.create(
        job("work")
            .with("spec.parallelism", 2)
            .with("spec.backoffLimit", 0)
            .with("spec.activeDeadlineSeconds", 3600)
            .with("spec.ttlSecondsAfterFinished", 600));
    jobs.awaitReady("work", 2);
    jobs.awaitJob("work", it -> it.getStatus().hasStartTime());
    JobStatus suspended = suspend();
    assertThat(suspended.hasStartTime()).isTrue();

    cluster.clock().advance(Duration.ofHours(2));
    cluster.set(Kinds.JOB, "work", "spec.suspend", false);
    jobs.awaitReady("work", 2);
    JobStatus resumed = jobs.awaitJob("work", it -> it.getStatus().getReady() == 2);
    assertThat(resumed.getConditionsList())
        .extracting(it -> it.getReason())
        .containsExactly("JobResumed");
    // An older server may keep the old one. The Job has then run on past its old deadline all the
    // same.
    if (System.getenv().getOrDefault("BALLAST_KUBERNETES", "").isEmpty()) {
      assertThat(resumed.getStartTime().getSeconds())
          .isGreaterThanOrEqualTo(suspended.getStartTime().getSeconds() + 7200);
    }

    // As Kueue does it.
    suspend();
    cluster.set(Kinds.JOB, "work", "status.startTime", null);
    cluster.set(Kinds.JOB, "work", "spec.template.metadata.labels.flavor", "spot");
    cluster.set(Kinds.JOB, "work", "spec.suspend", false);
    assertThat(jobs.awaitReady("work", 2))
        .allMatch(pod -> pod.metadata().labels().containsKey("flavor"));
    assertThat(jobs.awaitJob("work", it -> it.getStatus().getReady() == 2).getFailed()).isZero();

    cluster.clock().advance(Duration.ofHours(1));
    assertThat(jobs.awaitEnd("work", "Failed DeadlineExceeded").getFailed()).isEqualTo(2);

    cluster.network().stallWatches("jobs");
    cluster.set(Kinds.JOB, "work", "spec.ttlSecondsAfterFinished", 6000);
    cluster.network().forget();
    cluster.clock().advance(Duration.ofMinutes(10));
    await()
        .until(() ->
            cluster.network().requests().stream()
                .anyMatch(it -> it.is("get", "jobs") && it.code() == 200));
    assertThat(cluster.get(Kinds.JOB, "work").getMetadata().hasDeletionTimestamp()).isFalse();
    cluster.clock().advance(Duration.ofMinutes(100));
    cluster.await(
        Kinds.JOB,
        "work",
        it -> it.getMetadata().getFinalizersList().contains("foregroundDeletion"));
  }

  @Test
  void orphansAreAdoptedAndPodsThatNoJobWillCountAreReleased() {

    cluster.create(Manifest.pod("early", "adopter").with("spec.restartPolicy", "Never"));
    jobs.exit(jobs.awaitReady("adopter", 1).getFirst(), 0);
    var workflow =
        new Owner("example.com/v1", "Workflow", "flow", UUID.randomUUID().toString(), true, false);
    cluster.create(
        Manifest.pod("anothers", "other")
            .with("metadata.finalizers", List.of(FINALIZER))
            .with("metadata.ownerReferences", List.of(workflow)));
    cluster.create(Manifest.pod("bare", "other").with("metadata.finalizers", List.of(FINALIZER)));
    cluster.run(new BatchModule());
    cluster.create(
        job("adopter")
            .with("spec.manualSelector", true)
            .with("spec.selector.matchLabels.app", "adopter"));
    cluster.create(job("doomed"));
    String doomed = jobs.awaitReady("doomed", 1).getFirst().metadata().name();

    cluster.delete(Kinds.JOB, "doomed");

    assertThat(jobs.awaitEnd("adopter", "Complete CompletionsReached").getSucceeded()).isEqualTo(1);
    assertThat(jobs.pods("adopter")).hasSize(1);
    cluster.await(Kinds.POD, doomed, pod -> pod.metadata().finalizers().isEmpty());
    cluster.await(Kinds.POD, "bare", pod -> pod.metadata().finalizers().isEmpty());
    assertThat(cluster.get(Kinds.POD, "anothers").metadata().finalizers())
        .containsExactly(FINALIZER);
  }

  private JobStatus suspend() {
    cluster.set(Kinds.JOB, "work", "spec.suspend", true);
    await().until(() -> jobs.pods("work").isEmpty());
    return jobs.awaitJob(
        "work",
        it ->
            it.getStatus().getActive() + it.getStatus().getTerminating() == 0
                && it.getStatus().getConditionsList().stream()
                    .anyMatch(condition -> condition.getReason().equals("JobSuspended")));
  }
}
