package dev.ballast.hpa.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueriesTest {
  @ParameterizedTest(name = "{0} autoscalers with {1} of {2} pods: {3}")
  @CsvSource({"1, 5, 5, false", "2, 4, 104, true", "2, 4, 105, false", "30, 30, 5000, false"})
  void sharingNeverCostsMoreThanAskingApart(
      int autoscalers, int theirPods, int allPods, boolean shared) {
    assertThat(Queries.isCheaperShared(autoscalers, theirPods, allPods)).isEqualTo(shared);
  }
}
