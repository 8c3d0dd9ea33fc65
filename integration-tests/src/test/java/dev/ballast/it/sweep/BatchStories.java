package dev.ballast.it.sweep;

import static dev.ballast.it.sweep.Story.activePods;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Kinds;
import dev.ballast.testkit.Manifest;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;

/** Jobs that succeed and fail, and the CronJobs that start them. */
final class BatchStories {

  private BatchStories() {}

  static List<Story> all() {
    return List.of(indexedJob(), failingJob(), suspendedJob(), cronJob());
  }

  private static Story indexedJob() {
    Manifest job =
        job("true")
            .with("spec.completionMode", "Indexed")
            .with("spec.completions", 3)
            .with("spec.parallelism", 2);
    return Story.of("indexed-job", "job")
        .tells(sweep ->
            sweep
                .step(run -> run.create(job))
                .invariant(run ->
                    assertThat(run.list(Kinds.POD))
                        .extracting(it ->
                            it.metadata().labels().get("batch.kubernetes.io/job-completion-index"))
                        .doesNotHaveDuplicates())
                .atTheEnd(run ->
                    assertThat(run.get(Kinds.JOB, "work").getStatus().getSucceeded())
                        .isEqualTo(3)));
  }

  private static Story failingJob() {
    return Story.of("failing-job", "job")
        .tells(sweep ->
            sweep
                .step(run -> run.create(job("false").with("spec.backoffLimit", 1)))
                .settlingFor(Duration.ofSeconds(20))
                .invariant(run -> assertThat(run.list(Kinds.POD)).hasSizeLessThan(3))
                .atTheEnd(run ->
                    assertThat(run.get(Kinds.JOB, "work").getStatus().getFailed()).isEqualTo(2)));
  }

  private static Story suspendedJob() {
    return Story.of("suspended-job", "job")
        .tells(sweep ->
            sweep
                .step(run -> run.create(job("sleep")))
                .step(run -> run.set(Kinds.JOB, "work", "spec.suspend", true))
                .step(run -> run.set(Kinds.JOB, "work", "spec.suspend", false))
                .invariant(run -> assertThat(activePods(run)).hasSizeLessThan(2))
                .atTheEnd(run -> assertThat(activePods(run)).hasSize(1)));
  }

  private static Story cronJob() {
    var due = Instant.now().plus(Duration.ofHours(2)).atOffset(ZoneOffset.UTC);
    Manifest cron =
        Manifest.of(Kinds.CRON_JOB.type(), "daily")
            .with("spec.schedule", "0 %d * * *".formatted(due.getHour()))
            .with("spec.timeZone", "Etc/UTC")
            .with("spec.concurrencyPolicy", "Replace")
            .with("spec.jobTemplate.spec", job("sleep").json().at("spec"));
    return Story.of("cronjob", "cronjob")
        .given((run, _) -> run.create(cron))
        .tells(sweep ->
            sweep
                .step(run -> run.clock().advance(Duration.ofHours(3)))
                .step(run -> run.clock().advance(Duration.ofDays(1)))
                .invariant(run -> assertThat(run.list(Kinds.JOB)).hasSizeLessThan(2))
                .atTheEnd(run ->
                    assertThat(run.get(Kinds.CRON_JOB, "daily").getStatus().getActiveCount())
                        .isOne()));
  }

  private static Manifest job(String command) {
    return Manifest.of(Kinds.JOB.type(), "work")
        .with("spec.template.spec.restartPolicy", "Never")
        .with(
            "spec.template.spec.containers",
            List.of(Map.of("name", "app", "image", "app:1", "command", List.of(command))));
  }
}
