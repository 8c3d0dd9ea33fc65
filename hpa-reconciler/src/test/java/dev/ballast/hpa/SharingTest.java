package dev.ballast.hpa;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharingTest {
  @ParameterizedTest(name = "{0} autoscalers with {1} of {2} pods: {3}")
  @CsvSource({
    "1, 5, 5, NONE",
    "2, 4, 104, ONCE_A_PERIOD",
    "2, 4, 105, NONE",
    "29, 29, 29, ONCE_A_PERIOD",
    "30, 30, 30, BRISKLY",
    "30, 1350, 1350, BRISKLY",
    "30, 1351, 1351, ONCE_A_PERIOD",
    "30, 30, 5000, NONE",
  })
  void sharingNeverCostsMoreThanAskingApart(
      int autoscalers, int theirPods, int allPods, Sharing expected) {
    assertThat(Sharing.of(autoscalers, theirPods, allPods)).isEqualTo(expected);
  }
}
