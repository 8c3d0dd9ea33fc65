package dev.ballast.batch.cronjob;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.batch.Models;
import io.kubernetes.client.proto.V1Batch.CronJob;
import io.kubernetes.client.proto.V1Batch.CronJobSpec;
import io.kubernetes.client.proto.V1Batch.Job;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryTest {
  private final List<Job> jobs =
      List.of(
          job("a", "Complete", 30),
          job("b", "Complete", 10),
          job("c", "Complete", 20),
          job("d", "Failed", 50),
          job("e", "Failed", 40),
          job("running", "Suspended", 1));

  @ParameterizedTest
  @CsvSource({
    "successfulJobsHistoryLimit: 3 failedJobsHistoryLimit: 1, e",
    "successfulJobsHistoryLimit: 1 failedJobsHistoryLimit: 5, b c",
    "successfulJobsHistoryLimit: 0 failedJobsHistoryLimit: 0, b c a e d",
    "'', ''"
  })
  void theNewestByStartTimeAreKept(String limits, String expired) {
    CronJobSpec spec = Models.merged(CronJobSpec.newBuilder(), limits).build();

    assertThat(
            History.expired(spec, jobs).stream()
                .map(it -> it.getMetadata().getName())
                .collect(Collectors.joining(" ")))
        .isEqualTo(expired);
  }

  @ParameterizedTest
  @CsvSource({"0, 31", "99, 99"})
  void lastSuccessfulTimeNeverFalls(long before, long after) {
    CronJob cron =
        Models.merged(CronJob.newBuilder(), "status {lastSuccessfulTime {seconds: " + before + "}}")
            .build();

    assertThat(History.withLastSuccess(cron, jobs).getStatus().getLastSuccessfulTime().getSeconds())
        .isEqualTo(after);
  }

  @Test
  void aStartsJobIsNamedAndStampedAsUpstreamDoes() {
    CronJob cron =
        Models.merged(
                CronJob.newBuilder(),
                """
                metadata {name: 'nightly' uid: 'u'}
                spec {timeZone: 'Asia/Kathmandu' jobTemplate {metadata {finalizers: 'a/b' labels {key: 'app' value: 'x'}}}}
                """)
            .build();

    Job job = Start.desiredJob(cron, Instant.ofEpochSecond(1_800_000_000));

    assertThat(job.getMetadata().getName()).isEqualTo("nightly-30000000");
    assertThat(job.getMetadata().getAnnotationsMap())
        .isEqualTo(Map.of(Start.SCHEDULED, "2027-01-15T13:45:00+05:45"));
    assertThat(job.getMetadata().getLabelsMap()).isEqualTo(Map.of("app", "x"));
    assertThat(job.getMetadata().getFinalizersList()).isEmpty();
    assertThat(History.isOwned(job, cron)).isTrue();
  }

  private static Job job(String name, String condition, long start) {
    return Models.merged(
            Job.newBuilder(),
            "metadata {name: '%s'} status {conditions {type: '%s' status: 'True'} startTime {seconds: %d} completionTime {seconds: %d}}"
                .formatted(name, condition, start, start + 1))
        .build();
  }
}
