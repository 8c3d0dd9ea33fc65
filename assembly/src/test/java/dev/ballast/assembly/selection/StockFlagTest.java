package dev.ballast.assembly.selection;

import static dev.ballast.assembly.flags.Given.flags;
import static dev.ballast.assembly.flags.Given.fourControllers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.assembly.flags.Selection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StockFlagTest {
  private static EnabledControllers ballast(String value, boolean withLater) {
    return EnabledControllers.of(flags("controllers=" + value), fourControllers(), withLater);
  }

  private static StockFlag beside(String value, String present) {
    return new StockFlag(Selection.parse(present), ballast(value, true));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          *              | false | *,-deployment-controller,-garbage-collector-controller
          *,-deployment  | false | *,-garbage-collector-controller
          deployment,job,tokencleaner | false | *,token-cleaner-controller,-deployment-controller
          deployment,job,tokencleaner | true  | *,-deployment-controller,-job-controller
          """)
  void theStockManagerGetsExactlyTheRest(String value, boolean withLater, String stock) {
    assertThat(StockFlag.assumed(Selection.parse(value), ballast(value, withLater)).value())
        .isEqualTo(stock);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          deployment   | *,bootstrapsigner,-ttl,-cronjob | *,bootstrapsigner,-ttl,-cronjob,-deployment-controller
          deployment   | deployment,*                    | *,-deployment-controller
          deployment   | *,-deployment                   | *,-deployment
          deployment   | *,-deployment,deployment        | *,-deployment
          deployment   | deployment,job,from-the-future  | job,from-the-future
          deployment   | deployment                      | -deployment-controller
          tokencleaner | *,tokencleaner                  | *
          """)
  void allElseThatThePresentValueSaysIsKept(String value, String present, String stock) {
    assertThat(beside(value, present).value()).isEqualTo(stock);
  }

  @Test
  void itNamesWhatComesBackOnAndWhatRunsNowhere() {
    assertThat(beside("*", "*,-job,-ttl").warnings())
        .containsExactly(
            "Off in the stock manager, and on in Ballast: job-controller",
            "Off in both managers: ttl-controller");
  }

  @Test
  void aMisspeltPresentValueIsRefused() {
    assertThatThrownBy(() -> beside("*", "*,-cronjobs").warnings())
        .hasMessageContaining("--stock-controllers")
        .hasMessageContaining("did you mean 'cronjob'");
  }
}
