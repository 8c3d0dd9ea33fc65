package dev.ballast.runtime.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.api.object.Json;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExecPluginTest {
  @ParameterizedTest
  @CsvSource({
    "Always, true, true",
    "IfAvailable, true, true",
    "'', true, true",
    "IfAvailable, false, false",
    "Never, true, false"
  })
  void aPluginGetsTheTerminalIfThereIsOneAndItMayAsk(String mode, boolean terminal, boolean given) {
    ExecPlugin plugin = plugin(mode, terminal);

    Json info = Json.parse(plugin.environment().get("KUBERNETES_EXEC_INFO"));
    assertThat(info.at("spec", "interactive").isTrue()).isEqualTo(given);
    assertThat(plugin.interactive()).isEqualTo(given);
  }

  @Test
  void aPluginThatMustAskIsRefusedWithoutATerminal() {
    assertThatThrownBy(() -> plugin("Always", false))
        .hasMessageContaining("not running at a terminal");
  }

  private static ExecPlugin plugin(String mode, boolean terminal) {
    Path file = Path.of("config");
    String exec =
        "{apiVersion: client.authentication.k8s.io/v1beta1, command: login, interactiveMode: '%s'}"
            .formatted(mode);
    return ExecPlugin.of(Section.parse(file, exec), Section.parse(file, ""), terminal);
  }
}
