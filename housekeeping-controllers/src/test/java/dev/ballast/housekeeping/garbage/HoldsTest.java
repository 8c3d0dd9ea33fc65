package dev.ballast.housekeeping.garbage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;

import dev.ballast.api.Events;
import dev.ballast.api.Result;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HoldsTest {
  private final Events events = mock(Events.class);
  private final Item pod = new World().create(World.PODS, "pod");
  private Instant now = Instant.EPOCH;
  private final Holds holds = new Holds(events, () -> now);

  private Result holdAfter(Duration time, Duration leastWait) {
    now = now.plus(time);
    return holds.retry(pod, "OwnerUnknown", "why", leastWait);
  }

  @ParameterizedTest
  @CsvSource({"0, 3, 3", "80, 0, 10", "80, 20, 20", "86400, 0, 300"})
  void theWaitGrowsWithTheHoldAndHonoursTheServers(long held, long least, long expected) {
    holdAfter(Duration.ZERO, Duration.ZERO);

    assertThat(holdAfter(Duration.ofSeconds(held), Duration.ofSeconds(least)))
        .isEqualTo(Result.againAt(now.plusSeconds(expected)));
  }

  @Test
  void aLastingHoldWarnsEveryHalfHour() {
    for (int minute = 0; minute <= 60; minute++) {
      holds.forgetEnded();
      holdAfter(Duration.ofMinutes(1), Duration.ZERO);
    }

    verify(events, times(3)).warning(any(), any(), any(), any());
  }

  @Test
  void aHoldThatHasEndedStartsAfresh() {
    holdAfter(Duration.ZERO, Duration.ZERO);
    now = now.plus(Duration.ofMinutes(11));
    holds.forgetEnded();

    assertThat(holdAfter(Duration.ZERO, Duration.ZERO)).isEqualTo(Result.retry());
    verify(events, times(2)).warning(any(), any(), any(), any());
  }
}
