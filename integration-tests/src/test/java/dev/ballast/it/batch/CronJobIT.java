package dev.ballast.it.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Pod;
import dev.ballast.api.object.Timestamps;
import dev.ballast.batch.BatchModule;
import dev.ballast.cluster.TetheredProcess;
import dev.ballast.cluster.User;
import dev.ballast.testkit.Fault;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import io.kubernetes.client.proto.V1Batch.CronJobStatus;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class CronJobIT {
  private static final Duration DAY = Duration.ofDays(1);

  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final Jobs jobs = new Jobs(cluster);

  /** The time of day of every schedule here. */
  private final Instant due =
      Instant.now().minus(Duration.ofHours(2)).truncatedTo(ChronoUnit.MINUTES);

  @Test
  void theLatestMissedStartRunsAndThePoliciesDecideTheNext() {
    overdue(cron("allow"));
    overdue(
        cron("forbid")
            .with("spec.concurrencyPolicy", "Forbid")
            .with("spec.successfulJobsHistoryLimit", 0));
    overdue(cron("replace").with("spec.concurrencyPolicy", "Replace"));
    overdue(cron("late").with("spec.startingDeadlineSeconds", 3600));
    overdue(cron("paused").with("spec.suspend", true));
    cluster.create(cron("never").with("spec.schedule", "0 0 31 2 *"));
    cluster.run(new BatchModule());

    awaitJobs(name("allow", due), name("forbid", due), name("replace", due));
    jobs.awaitEvent("allow", "TooManyMissedTimes");
    jobs.awaitEvent("never", "InvalidSchedule");
    Pod first = jobs.awaitReady("forbid", 1).getFirst();
    awaitStart("replace", due);

    Instant next = due.plus(DAY);
    cluster.clock().advance(DAY);
    awaitJobs(name("allow", due), name("allow", next), name("forbid", due), name("replace", next));
    assertThat(awaitStart("allow", next).getActiveCount()).isEqualTo(2);
    assertThat(awaitStart("replace", next).getActiveCount()).isEqualTo(1);

    jobs.exit(first, 0);
    awaitJobs(name("allow", due), name("allow", next), name("forbid", next), name("replace", next));
    assertThat(awaitStart("forbid", next).hasLastSuccessfulTime()).isTrue();
    cluster.delete(Kinds.JOB, name("allow", due));
    cluster.await(Kinds.CRON_JOB, "allow", it -> it.getStatus().getActiveCount() == 1);
  }

  @Test
  void aStartRunsOnceThoughItsReplyItsRecordAndItsJobAreLostAndAnEditStartsNothing() {
    overdue(cron("nightly"));
    cluster.network().loseReply(Fault.first(1, it -> it.is("create", "jobs")));
    Fault refused = cluster.network().refuse(403, it -> it.is("update", "cronjobs/status"));
    cluster.controllers(new BatchModule()).only("cronjob").start();
    await().until(() -> refused.hits() > 0);
    cluster.delete(Kinds.JOB, name("nightly", due));
    int hits = refused.hits();
    await().until(() -> refused.hits() > hits + 1);
    refused.end();
    awaitStart("nightly", due);

    Instant moved = due.plus(Duration.ofHours(1));
    cluster.set(Kinds.CRON_JOB, "nightly", "spec.schedule", daily(moved));
    cluster.kubectl("create", "job", "manual", "--from=cronjob/nightly");
    jobs.awaitEvent("nightly", "UnexpectedJob");
    awaitJobs("manual");

    cluster.clock().advance(DAY);
    awaitJobs("manual", name("nightly", moved.plus(DAY)));
  }

  @Test
  void aDryRunAndExplainSayWhatIsOwedAndWriteNothing(@TempDir Path folder) {
    overdue(cron("nightly"));
    cluster.create(Jobs.job("work"));
    Path binary = Path.of(System.getProperty("ballast.binary"));
    String kubeconfig = "--kubeconfig=" + cluster.network().kubeconfig(User.AUDITED_ADMIN);
    Path log = folder.resolve("log");

    try (var _ =
        TetheredProcess.start(
            List.of(
                binary.toString(),
                kubeconfig,
                "--dry-run",
                "--secure-port=0",
                "--controllers=job,cronjob,ttl-after-finished"),
            log)) {
      assertThat(
              cluster
                  .shell(binary, "", "explain", "job/work", "-n", cluster.namespace(), kubeconfig)
                  .output())
          .contains("0/1 succeeded", "It lacks 1 of its pods");
      assertThat(
              cluster
                  .shell(binary, "", "explain", "cj/nightly", "-n", cluster.namespace(), kubeconfig)
                  .output())
          .contains("The start of " + due + " has not run");
      await()
          .untilAsserted(() ->
              assertThat(Files.readString(log))
                  .contains(
                      "job-controller would create pods for Job " + cluster.key("work"),
                      "cronjob-controller would create jobs"));
    }

    assertThat(cluster.network().writes()).isEmpty();
  }

  private Manifest cron(String name) {
    return Manifest.of(Kinds.CRON_JOB.type(), name)
        .with("spec.schedule", daily(due))
        .with("spec.timeZone", "ROC")
        .with("spec.jobTemplate.spec", Jobs.job(name).json().at("spec"));
  }

  private static String daily(Instant time) {
    var wall = time.atOffset(ZoneOffset.ofHours(8));
    return wall.getMinute() + " " + wall.getHour() + " * * *";
  }

  private void overdue(Manifest cron) {
    String name = cluster.create(cron).at("metadata", "name").text();
    cluster.set(Kinds.CRON_JOB, name, "status.lastScheduleTime", due.minus(DAY.multipliedBy(200)));
  }

  private static String name(String cron, Instant start) {
    return cron + "-" + start.getEpochSecond() / 60;
  }

  private CronJobStatus awaitStart(String name, Instant start) {
    return cluster
        .await(
            Kinds.CRON_JOB,
            name,
            it -> Timestamps.read(it.getStatus().getLastScheduleTime()).equals(start))
        .getStatus();
  }

  private void awaitJobs(String... names) {
    await()
        .untilAsserted(() ->
            assertThat(cluster.list(Kinds.JOB))
                .map(it -> it.getMetadata().getName())
                .containsExactlyInAnyOrder(names));
  }
}
