package dev.ballast.network.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Selector;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NearestLabelsTest {
  private static final List<Map<String, String>> PODS =
      List.of(
          Map.of("app", "checkout", "version", "v1"),
          Map.of("app", "catalogue", "version", "v2"),
          Map.of("app.kubernetes.io/name", "ledger"),
          Map.of());

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          app=chekout             | app=checkout
          app=Checkout            | app=checkout
          app=checkout,version=v3 | app=checkout,version=v1
          app=ledger              | app.kubernetes.io/name=ledger
          app=cart                |
          """)
  void onlyLabelsThatComeNearAreOffered(String selector, String nearest) {
    assertThat(NearestLabels.to(Selector.parse(selector), PODS))
        .isEqualTo(Optional.ofNullable(nearest));
  }
}
