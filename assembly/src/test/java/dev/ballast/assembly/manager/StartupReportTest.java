package dev.ballast.assembly.manager;

import static dev.ballast.assembly.flags.Given.builtIn;
import static dev.ballast.assembly.flags.Given.flags;
import static dev.ballast.assembly.flags.Given.fourControllers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import dev.ballast.api.FeatureGate;
import dev.ballast.api.Flag;
import dev.ballast.api.Flags;
import dev.ballast.api.Result;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StartupReportTest {
  private static final Flag<String> KEY = Flag.text("cluster-signing-key-file", "", "The key.");
  private static final FeatureGate GATE = FeatureGate.alpha("MaxUnavailableStatefulSet");
  private static final String SIGNER = "certificatesigningrequest-signing-controller";

  private static class Signing implements ControllerModule {
    @Override
    public List<Controller<?>> controllers() {
      return List.of(Controller.keyed(SIGNER).flags(KEY).runs(_ -> _ -> Result.done()));
    }

    @Override
    public Optional<String> skipped(String controller, Flags flags) {
      return flags.get(KEY).isEmpty() ? Optional.of("it has no key") : Optional.empty();
    }

    @Override
    public List<String> notes(Set<String> running, Flags flags) {
      return List.of("It sees " + running);
    }

    @Override
    public List<FeatureGate> featureGates() {
      return List.of(GATE);
    }
  }

  private static StartupReport report(boolean withLater, String... pairs) {
    return StartupReport.of(flags(pairs), builtIn(new Signing()), withLater);
  }

  @Test
  void oneMessageListsWhatTheStockManagerKeeps() {
    assertThat(StartupReport.of(flags(), fourControllers(), false).notes())
        .filteredOn(note -> note.contains("must still run"))
        .singleElement()
        .asString()
        .contains(" job-controller", "statefulset-controller")
        .doesNotContain("deployment-controller", "service-lb", "device-taint");
  }

  @Test
  void aFlagThatAModuleDeclaresIsIdleOnlyWhileItsControllerIsHeldBack() {
    String[] given = {"cluster-name=a", "cluster-signing-key-file=ca.key"};

    assertThat(report(true, given).warnings())
        .singleElement()
        .asString()
        .endsWith(": --cluster-name");
    assertThat(report(false, given).warnings())
        .singleElement()
        .asString()
        .endsWith("--cluster-name, --cluster-signing-key-file");
  }

  @Test
  void aModulesOwnSwitchSkipsItsControllerWithAWarningIfItWasNamed() {
    String line = "Skipping " + SIGNER + ": it has no key";

    assertThat(report(true).notes()).contains(line, "It sees []");
    assertThat(report(true, "controllers=csrsigning").warnings()).containsExactly(line);
    assertThat(report(true, "cluster-signing-key-file=k").notes())
        .contains("It sees [" + SIGNER + "]");
  }

  @Test
  void aGateThatIsUnknownOrNotObeyedGetsAWarning() {
    assertThat(
            report(
                    true,
                    "feature-gates=MaxUnavailableStatefulSet=true, kube:HPAScaleToZero=true",
                    "feature-gates=SidecarContainers=true,HPAScaleToZeor=true,AllBeta=true")
                .warnings())
        .contains(
            "--feature-gates: unknown gate 'HPAScaleToZeor', which is ignored; did you mean"
                + " 'HPAScaleToZero'?",
            "These feature gates have no effect on Ballast: HPAScaleToZero");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                             | false
          MaxUnavailableStatefulSet=true                 | true
          AllAlpha=true                                  | true
          MaxUnavailableStatefulSet=false,AllAlpha=true  | false
          AllBeta=true                                   | false
          """)
  void aGatesOwnSettingWinsOverItsGroups(String value, boolean on) {
    assertThat(GATE.isOn(flags("feature-gates=" + value))).isEqualTo(on);
  }

  @Test
  void aGateWithNoValueIsRefused() {
    assertThatThrownBy(() -> report(true, "feature-gates=AllAlpha"))
        .hasMessage("--feature-gates: 'AllAlpha' lacks =true or =false");
  }
}
