package dev.ballast.assembly.selection;

import static dev.ballast.assembly.flags.Given.flags;
import static dev.ballast.assembly.flags.Given.fourControllers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.assembly.flags.ElectionFlags;
import dev.ballast.assembly.flags.Given;
import dev.ballast.assembly.flags.Given.Declares;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.modules.LoadedModule;
import dev.ballast.assembly.selection.EnabledControllers.State;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EnabledControllersTest {
  private static String running(String value, boolean withLater) {
    var enabled =
        EnabledControllers.of(flags("controllers=" + value), fourControllers(), withLater);
    return String.join(" ", enabled.names(State.ON)).replace("-controller", "");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          *                                   | deployment garbage-collector job
          *,tokencleaner,-job                 | deployment garbage-collector token-cleaner
          deployment                          | deployment
          deployment,-deployment              | deployment
          *,-deployment,deployment            | garbage-collector job
          -deployment-controller,*,deployment | garbage-collector job
          -deployment                         | ''
          ''                                  | ''
          """)
  void upstreamsAliasesAndDefaultsApplyAndTheFirstMentionDecides(String value, String expected) {
    assertThat(running(value, true)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          *                           | deployment garbage-collector
          *,tokencleaner              | deployment garbage-collector
          deployment,job,tokencleaner | deployment
          """)
  void besideTheStockManagerEveryValueSelectsWhatItFirstDid(String value, String expected) {
    assertThat(running(value, false)).isEqualTo(expected);
  }

  @Test
  void aThirdPartysControllerIsNeverHeldBack() {
    var entry = new Declares("job-controller");
    var module = new LoadedModule(null, entry, entry.controllers(), false);

    assertThat(EnabledControllers.of(flags(), List.of(module), false).running()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          v=0                                                                            |
          drop-in=true leader-elect=false | true
          later-controllers=true                                                         | true
          later-controllers=false                                                        | false
          leader-elect-resource-name=kube-controller-manager                             | true
          leader-elect-resource-name=kube-controller-manager leader-elect=false          |
          leader-elect-resource-name=kube-controller-manager leader-elect-resource-namespace=x |
          """)
  void onlyTheFlagOrElectingOnTheStockLeaseSparesALookAtIt(String pairs, Boolean expected) {
    assertThat(LaterControllers.byFlags(flags(pairs.split(" ", -1))))
        .isEqualTo(Optional.ofNullable(expected));
  }

  @Test
  void theDropInTakesTheStockManagersLeaseAndItsStar() {
    var modules = Given.builtIn(new Declares("job-controller", "extra"));
    GivenFlags dropIn = flags("drop-in=true");
    assertThat(ElectionFlags.leaseName(dropIn)).isEqualTo("kube-controller-manager");
    assertThat(ElectionFlags.leaseName(flags())).isEqualTo("ballast");
    assertThat(ElectionFlags.leaseName(flags("drop-in=true", "leader-elect-resource-name=x")))
        .isEqualTo("x");
    assertThat(EnabledControllers.of(dropIn, modules, true).names(State.ON))
        .containsExactly("job-controller");
    assertThat(
            EnabledControllers.of(flags("drop-in=true", "controllers=*,extra"), modules, true)
                .running())
        .hasSize(2);
  }

  @Test
  void repeatingTheFlagAppends() {
    GivenFlags given = flags("controllers=deployment", "controllers=garbagecollector");

    assertThat(EnabledControllers.of(given, fourControllers(), true).running()).hasSize(2);
  }
}
