package dev.ballast.policy.quota;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubernetes.client.proto.Resource;
import java.math.BigDecimal;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AmountTest {
  static Amount amount(String text) {
    return Amount.of(Resource.Quantity.newBuilder().setString(text).build());
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0, 0",
    "100m, 0.25, 350m",
    "500m, 500m, 1",
    "1, 125m, 1125m",
    "999, 1, 1k",
    "1n, 999n, 1u",
    "512Mi, 512Mi, 1Gi",
    "1Gi, 512Mi, 1536Mi",
    "0, 1Ki, 1Ki",
    "1Ki, 1, 1025",
    "1k, 1Ki, 2024",
    "1Ki, 500m, 1024500m",
    "7Ei, 1Ei, 8Ei",
    "1E, 1E0, 1000000000000000001",
    "12e3, 0, 12k",
    "999E, 1E, 1e21",
    "1e999999999, 0, 10e99"
  })
  void sumsAreExactAndSpelledCanonically(String one, String other, String sum) {
    assertThat(amount(one).plus(amount(other))).hasToString(sum);
  }

  @Property(seed = "1", tries = 500)
  void whatIsWrittenReadsAsTheSameNumber(
      @ForAll long digits, @ForAll @IntRange(min = -9, max = 9) int scale, @ForAll boolean binary) {
    var amount = new Amount(BigDecimal.valueOf(digits, scale).abs(), binary);
    assertThat(Amount.of(amount.quantity()).value()).isEqualByComparingTo(amount.value());
  }
}
