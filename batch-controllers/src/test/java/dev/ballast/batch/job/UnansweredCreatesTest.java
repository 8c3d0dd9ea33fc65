package dev.ballast.batch.job;

import static dev.ballast.batch.job.Samples.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.client.ApiException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnansweredCreatesTest {
  private final UnansweredCreates creates = new UnansweredCreates();
  private final JobPod old = Samples.pod("old", "Running");
  private final JobPod answered = Samples.pod("answered", "Running");
  private final JobPod lost = Samples.pod("lost", "Running");

  @Test
  void theWatchSettlesACreateWithNoWait() {
    creates.add(List.of(old), 2, NOW);
    creates.observe(List.of(old, answered));
    creates.observe(List.of(old, answered));
    assertThat(creates.deadline()).contains(NOW.plus(UnansweredCreates.SERVER_TIMEOUT));

    creates.observe(List.of(lost));

    assertThat(creates.deadline()).isEmpty();
  }

  @Test
  void aListSettlesItOnlyIfItShowsNothingThatTheCacheLacks() {
    creates.add(List.of(old), 1, NOW);
    creates.settle(List.of(old, lost), NOW);
    assertThat(creates.deadline()).isPresent();

    creates.settle(List.of(old), NOW);

    assertThat(creates.deadline()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "0, timeout, true",
    "504, timeout, true",
    "403, quota, false",
    "500, Internal error occurred: failed calling webhook, false"
  })
  void aRefusalHoldsNoJobOpen(int code, String message, boolean doubt) {
    assertThat(UnansweredCreates.leavesDoubt(new ApiException(code, "", message))).isEqualTo(doubt);
  }
}
