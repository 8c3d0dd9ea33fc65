package dev.ballast.it.batch;

import static dev.ballast.it.batch.Jobs.indexed;
import static dev.ballast.it.batch.Jobs.job;
import static dev.ballast.it.batch.Jobs.running;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Pod;
import dev.ballast.batch.BatchModule;
import dev.ballast.testkit.Controllers;
import dev.ballast.testkit.Fault;
import dev.ballast.testkit.Request;
import dev.ballast.testkit.TestCluster;
import io.kubernetes.client.proto.V1Batch.Job;
import io.kubernetes.client.proto.V1Batch.JobCondition;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class JobFaultsIT {
  private static final String COMPLETE = "Complete CompletionsReached";

  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final Jobs jobs = new Jobs(cluster);
  private Controllers controllers;

  @BeforeEach
  void runTheController() {
    controllers = cluster.controllers(new BatchModule()).only("job").start();
  }

  @Test
  void aLateJobWatchRunsNoIndexTwice() {
    cluster.create(indexed("payroll", 2));
    List<Pod> pods = jobs.awaitReady("payroll", 2);
    cluster.network().stallWatches("jobs");

    jobs.exit(pods.getFirst(), 0);
    jobs.awaitJob("payroll", it -> it.getStatus().getSucceeded() == 1);
    cluster.await(
        Kinds.POD, pods.getFirst().metadata().name(), pod -> pod.metadata().finalizers().isEmpty());
    jobs.exit(pods.getLast(), 0);

    jobs.awaitEnd("payroll", COMPLETE);
    assertThat(cluster.pods().created()).isEqualTo(2);
  }

  @Test
  void lostRepliesUnderALatePodWatchMakeNoExtraPod() {
    cluster.network().stallWatches("pods");
    Fault lost = cluster.network().loseReply(Fault.first(3, it -> it.is("create", "pods")));

    cluster.create(job("work").with("spec.completions", 3).with("spec.parallelism", 3));

    jobs.awaitJob("work", it -> it.getStatus().getActive() == 3);
    assertThat(lost.hits()).isEqualTo(3);
    assertThat(jobs.pods("work")).hasSize(3);
  }

  @Test
  void aCrashAfterAnyWriteLeavesTheCountsExact() {
    controllers.stop();
    cluster.create(
        running("true", job("work").with("spec.completions", 12).with("spec.parallelism", 3)));

    crashAfter("create", "pods");
    crashAfter("update", "jobs/status");
    crashAfter("patch", "pods");
    controllers.start();

    assertThat(jobs.awaitEnd("work", COMPLETE).getSucceeded()).isEqualTo(12);
    assertThat(jobs.pods("work")).hasSize(12);
    jobs.awaitAllReleased();
  }

  @Test
  void aPodThatWasReleasedForADeleteWhichFailedIsStillCounted() {
    cluster.create(job("work").with("spec.completions", 2).with("spec.parallelism", 2));
    List<Pod> pods = jobs.awaitReady("work", 2);
    cluster.network().refuse(403, it -> it.is("delete", "pods"));
    cluster.set(Kinds.JOB, "work", "spec.suspend", true);
    jobs.awaitAllReleased();

    jobs.exit(pods.getFirst(), 0);
    jobs.awaitJob("work", it -> it.getStatus().getSucceeded() == 1);
    cluster.set(Kinds.JOB, "work", "spec.suspend", false);
    cluster.await(
        Kinds.POD, pods.getLast().metadata().name(), pod -> !pod.metadata().finalizers().isEmpty());
    jobs.exit(pods.getLast(), 0);

    jobs.awaitEnd("work", COMPLETE);
    assertThat(jobs.pods("work")).hasSize(2);
  }

  @Test
  void aJobStaysOpenWhileACreateIsUnanswered() {
    Fault timeouts = cluster.network().refuse(504, it -> it.is("create", "pods"));
    cluster.create(job("work"));
    await().until(() -> timeouts.hits() > 0);

    cluster.set(Kinds.JOB, "work", "spec.activeDeadlineSeconds", 0);

    Job failing = cluster.await(Kinds.JOB, "work", it -> it.getStatus().getConditionsCount() > 0);
    assertThat(failing.getStatus().getConditionsList())
        .map(JobCondition::getType)
        .containsExactly("FailureTarget");
    cluster.clock().advance(Duration.ofSeconds(35));
    jobs.awaitEnd("work", "Failed DeadlineExceeded");
  }

  @Test
  void refusalsAreNamedOnTheJobAndRetried() {
    Fault creates = cluster.network().refuse(403, it -> it.is("create", "pods"));
    Fault patches = cluster.network().refuse(422, it -> it.is("patch", "pods"));
    cluster.create(running("true", job("work").with("spec.backoffLimit", 0)));

    jobs.awaitEvent("work", "FailedCreate: Error creating: refused");
    creates.end();
    jobs.awaitEvent("work", "FailedRemoveFinalizer: Cannot remove " + Jobs.FINALIZER);
    patches.end();

    assertThat(jobs.awaitEnd("work", COMPLETE).getFailed()).isZero();
    assertThat(jobs.pods("work")).hasSize(1);
  }

  /** Runs the controller until one such write has landed, and lets nothing follow it. */
  private void crashAfter(String verb, String resource) {
    var sent = new AtomicReference<Request>();
    cluster.network().refuse(403, it -> it.isWrite() && sent.get() != null);
    cluster.network().loseReply(it -> it.is(verb, resource) && sent.compareAndSet(null, it));
    controllers.start();
    jobs.awaitJob("work", _ -> sent.get() != null);
    await().until(() -> cluster.network().writes().stream().allMatch(it -> it.code() != 0));
    controllers.crash();
    cluster.network().heal();
    cluster.network().forget();
  }
}
