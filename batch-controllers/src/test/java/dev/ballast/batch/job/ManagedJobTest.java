package dev.ballast.batch.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Timestamps;
import io.kubernetes.client.proto.V1Batch.Job;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManagedJobTest {
  @ParameterizedTest
  @CsvSource({"100, 100, 100", "100, 900, 900", "900, 100, 900"})
  void aResumedJobHasRunSinceItsStartOrItsResumptionWhicheverIsLater(
      long start, long resumed, long expected) {
    Job.Builder job = Samples.job("", "").model().toBuilder();
    job.getStatusBuilder()
        .setStartTime(Timestamps.of(Instant.ofEpochSecond(start)))
        .addConditionsBuilder()
        .setType("Suspended")
        .setStatus("False")
        .setLastTransitionTime(Timestamps.of(Instant.ofEpochSecond(resumed)));

    assertThat(ManagedJob.of(job.build()).recordedStart())
        .contains(Instant.ofEpochSecond(expected));
  }
}
