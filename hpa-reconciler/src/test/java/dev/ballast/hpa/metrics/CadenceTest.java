package dev.ballast.hpa.metrics;

import static dev.ballast.hpa.Fixtures.NOW;
import static dev.ballast.hpa.Fixtures.SETTINGS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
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
