package dev.ballast.runtime.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.api.object.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExecPluginConnectionTest extends ConnectionFixture {
  private static final String PLUGIN =
      "exec: {apiVersion: client.authentication.k8s.io/v1, command: ./plugin, args: ['a; b'], env:"
          + " [{name: WHO, value: me}], installHint: Ask IT}";

  @Test
  void aPluginMayPrintYaml() throws IOException {
    plugin(
        "printf 'kind: ExecCredential\\nstatus:\\n"
            + "  token: t\\n"
            + "  expirationTimestamp: 2999-01-01T00:00:00Z\\n'");

    assertThat(call(open(TRUSTED, PLUGIN)).authorization()).isEqualTo("Bearer t");
  }

  @Test
  void aPluginGetsItsClustersExtensionWithNumbersAndSwitchesIntact() throws IOException {
    plugin("echo \"$KUBERNETES_EXEC_INFO\" > \"$0.info\"; echo '{\"status\": {\"token\": \"t\"}}'");
    String extension =
        "extensions: [{name: client.authentication.k8s.io/exec, extension: {tries: 3, safe: yes,"
            + " id: '7'}}]";

    open(TRUSTED + ", " + extension, PLUGIN.replace("args:", "provideClusterInfo: true, args:"));

    Json cluster =
        Json.parse(Files.readString(folder.resolve("plugin.info"))).at("spec", "cluster");
    assertThat(cluster.at("server").text()).isEqualTo(server.url());
    assertThat(cluster.at("config"))
        .isEqualTo(Json.of(Map.of("tries", 3, "safe", true, "id", "7")));
  }

  @Test
  void aPluginRunsAgainWithAFifthOfItsTokensLifeLeft() throws IOException {
    plugin(
        """
        echo >> "$0.runs"
        printf '{"status": {"token": "%%s-%%s-%%s", "expirationTimestamp": "%s"}}' "$WHO" "$1" $(wc -l < "$0.runs")
        """
            .formatted(Instant.now().plus(Duration.ofMinutes(100))));
    open(TRUSTED, PLUGIN);

    pass(Duration.ofMinutes(75));
    assertThat(call(connection).authorization()).isEqualTo("Bearer me-a; b-1");
    pass(Duration.ofMinutes(6));
    assertThat(call(connection).authorization()).isEqualTo("Bearer me-a; b-2");
  }

  @Test
  void aPluginThatFailsIsNamedWithoutItsOutput() throws IOException {
    assertThatThrownBy(() -> open(TRUSTED, PLUGIN))
        .hasMessageContainingAll("plugin cannot be started", "Ask IT");
    plugin("exit 3");
    assertThatThrownBy(() -> open(TRUSTED, PLUGIN)).hasMessageEndingWith("failed with exit code 3");
    plugin("echo s3cret words");
    assertThatThrownBy(() -> open(TRUSTED, PLUGIN))
        .hasMessageEndingWith("did not print a valid ExecCredential");
  }

  private void plugin(String script) throws IOException {
    Path file = Files.writeString(folder.resolve("plugin"), "#!/bin/sh\n" + script);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}
