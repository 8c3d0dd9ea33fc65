package dev.ballast.assembly.selection;

import static dev.ballast.assembly.flags.Given.flags;
import static dev.ballast.assembly.flags.Given.fourControllers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.api.command.CommandException;
import dev.ballast.assembly.flags.GivenFlags;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ControllerNamesTest {
  private static List<String> check(String... pairs) {
    GivenFlags given = flags(pairs);
    return ControllerNames.check(given, EnabledControllers.of(given, fourControllers(), true));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          deploymnet      | 'deploymnet'; did you mean 'deployment'?
          *,-cronjobs     | 'cronjobs'; did you mean 'cronjob'?
          job, deployment | ' deployment'
          job,,deployment | has an empty item
          reloader        | there is no controller 'reloader'
          """,
      quoteCharacter = '"')
  void aNameThatMeansNothingIsRefused(String value, String message) {
    assertThatThrownBy(() -> check("controllers=" + value))
        .isInstanceOf(CommandException.class)
        .hasMessageContaining(message);
  }

  @Test
  void whatBallastLacksIsNamedOnlyIfItIsAskedFor() {
    assertThat(check("controllers=*,-selinux-warning-controller")).isEmpty();
    assertThat(check("controllers=*,selinux-warning-controller"))
        .containsExactly(
            "--controllers names selinux-warning-controller, which Ballast does not have");
    assertThat(check("feature-gates=DRADeviceTaints=true"))
        .singleElement()
        .asString()
        .contains("DRADeviceTaints", "does not have", "device-taint-eviction-controller");
    assertThat(check("feature-gates=AllAlpha=true")).hasSize(4);
    assertThat(check("feature-gates=DRADeviceTaints=true", "controllers=job")).isEmpty();
  }

  @Test
  void theCloudControllersAreAcceptedAndSkipped() {
    assertThat(check("controllers=service,route,cloud-node-lifecycle"))
        .hasSize(3)
        .allMatch(line -> line.contains("a cloud-controller-manager runs it"));
  }

  @Test
  void withAModulesFolderANameMayWaitForItsJarButANearMissMayNot() {
    assertThat(check("controllers=config-reloader", "modules-dir=m"))
        .containsExactly("--controllers names 'config-reloader', which no module has yet");
    assertThatThrownBy(() -> check("controllers=deploymnet", "modules-dir=m"))
        .hasMessageContaining("did you mean 'deployment'");
  }
}
