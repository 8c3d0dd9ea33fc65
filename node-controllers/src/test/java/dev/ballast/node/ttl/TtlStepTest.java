package dev.ballast.node.ttl;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TtlStepTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0   | 100  | 0
          0   | 101  | 15
          15  | 90   | 15
          15  | 89   | 0
          15  | 501  | 30
          30  | 450  | 30
          30  | 449  | 15
          0   | 950  | 30
          30  | 1001 | 60
          60  | 899  | 30
          60  | 2001 | 300
          300 | 1800 | 300
          300 | 1799 | 60
          300 | 95   | 15
          """)
  void aValueStaysWhileTheClustersSizeAllowsIt(String before, int nodes, String after) {
    assertThat(TtlStep.of(before).orElseThrow().suiting(nodes).annotation()).isEqualTo(after);
  }
}
