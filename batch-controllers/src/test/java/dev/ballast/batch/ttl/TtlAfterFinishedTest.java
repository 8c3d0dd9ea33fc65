package dev.ballast.batch.ttl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.batch.Models;
import io.kubernetes.client.proto.V1Batch.Job;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TtlAfterFinishedTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          spec {ttlSecondsAfterFinished: 5}                        | Complete      | True  | 100 | 105
          spec {ttlSecondsAfterFinished: 0 managedBy: 'a.b/c'}     | Failed        | True  | 100 | 100
          spec {}                                                  | Complete      | True  | 100 |
          spec {ttlSecondsAfterFinished: 5}                        | Complete      | False | 100 |
          spec {ttlSecondsAfterFinished: 5}                        | FailureTarget | True  | 100 |
          spec {ttlSecondsAfterFinished: 5}                        | Complete      | True  | 0   |
          spec {ttlSecondsAfterFinished: 5} metadata {deletionTimestamp {seconds: 1}} | Complete | True | 100 |
          """)
  void theTimeToLiveRunsFromTheJobsEnd(
      String text, String type, String status, long since, Long expiry) {
    Job.Builder job = Models.merged(Job.newBuilder(), text);
    job.getStatusBuilder()
        .addConditionsBuilder()
        .setType(type)
        .setStatus(status)
        .getLastTransitionTimeBuilder()
        .setSeconds(since);

    assertThat(TtlAfterFinished.expiry(job.build()).map(Instant::getEpochSecond))
        .isEqualTo(Optional.ofNullable(expiry));
  }
}
