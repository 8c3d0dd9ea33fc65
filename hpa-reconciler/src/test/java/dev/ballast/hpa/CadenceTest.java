package dev.ballast.hpa;

import static dev.ballast.hpa.Fixtures.NOW;
import static dev.ballast.hpa.Fixtures.SETTINGS;
import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CadenceTest {
  private final Cadence cadence = new Cadence(SETTINGS);

  @Test
  void aNamespaceTicksOncePerPeriodOnAFreshQuery() {
    Cadence.Turn first = cadence.tick("shop", NOW);
    Cadence.Turn second = cadence.tick("shop", first.due());

    assertThat(second.due()).isEqualTo(first.due().plusSeconds(15)).isEqualTo(second.since());
    assertThat(cadence.tick("shop", first.due().plusSeconds(4))).isEqualTo(second);
  }

  @Test
  void briskTicksDivideThePeriodAndMeetTheOrdinaryOnes() {
    Instant tick = cadence.tick("shop", NOW).due();

    assertThat(Stream.iterate(tick, last -> cadence.briskTick("shop", last).due()).limit(4))
        .containsExactly(
            tick, tick.plusSeconds(5), tick.plusSeconds(10), cadence.tick("shop", tick).due());
  }

  @Test
  void aPeriodThatAnOperatorChoseHasNoBriskTicks() {
    var slow = new Cadence(new Settings(Duration.ofMinutes(1), ZERO, 0.1, ZERO, ZERO, ZERO, true));
    Instant tick = slow.tick("shop", NOW).due();

    assertThat(slow.briskTick("shop", tick).due()).isEqualTo(tick.plusSeconds(60));
  }

  @Test
  void namespacesAreSpreadOverThePeriod() {
    assertThat(
            IntStream.range(0, 300)
                .mapToObj(n -> cadence.tick("ns-" + n, NOW).due().getEpochSecond())
                .distinct()
                .count())
        .isGreaterThanOrEqualTo(15);
  }

  @Test
  void aFullPeriodFollowsScalingEvenAcrossAHandover() {
    assertThat(cadence.afterScaling(NOW).due()).isEqualTo(NOW.plusSeconds(15));
    assertThat(cadence.takenOver(NOW.minusSeconds(4), NOW).due()).isEqualTo(NOW.plusSeconds(11));
    assertThat(cadence.takenOver(NOW.minusSeconds(40), NOW).due()).isEqualTo(NOW);
  }

  @Test
  void aClockThatIsSetBackStopsNoAutoscaler() {
    assertThat(cadence.isDue(cadence.afterScaling(NOW), NOW)).isFalse();
    assertThat(cadence.isDue(cadence.afterScaling(NOW), NOW.minusSeconds(3600))).isTrue();
  }
}
