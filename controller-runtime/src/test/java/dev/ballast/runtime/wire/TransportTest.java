package dev.ballast.runtime.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Kinds;
import dev.ballast.runtime.connection.Connection;
import dev.ballast.runtime.connection.JsonApi;
import dev.ballast.runtime.connection.StubServer;
import dev.ballast.runtime.connection.StubServer.Answer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransportTest {
  private final RequestLimit limit = new RequestLimit();
  private final ServerHealth health = new ServerHealth(() -> 0);
  private StubServer server;
  private Connection connection;
  private Transport transport;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    server = new StubServer("127.0.0.1");
    connection =
        Connection.open(
            Connection.Options.of(server.kubeconfig(folder, "certificate-authority: ca.crt", "")));
    var load = new Transport.Load("test", limit, health);
    transport = new Transport(connection, Transport.Observer.NONE, () -> {}, load, new TermCalls());
  }

  @AfterEach
  void stop() {
    connection.close();
    server.close();
  }

  @Test
  void atTheLimitARequestWaitsButWatchesAndLeasesDoNot() throws Exception {
    for (int n = 0; n < RequestLimit.CEILING; n++) {
      limit.acquire("test", "hanging " + n, Duration.ZERO);
    }

    assertThatThrownBy(() -> transport.sendAndDiscard(read().deadline(Duration.ofMillis(20))))
        .hasMessageStartingWith("not sent");
    assertThat(server.seen).isEmpty();

    transport.sendAndDiscard(read().query("watch", "true"));
    var leases = new JsonApi(connection, Duration.ofSeconds(30));
    leases.get(leases.url("leases"));
    assertThat(server.seen).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({"429, true", "503, true", "404, false"})
  void failedReadsCountAgainstTheServersHealth(int code, boolean sick) {
    server.answers = _ -> new Answer(code, Map.of());

    for (int n = 0; n < ServerHealth.LEAD; n++) {
      assertThatThrownBy(() -> transport.sendAndDiscard(read())).isInstanceOf(ApiException.class);
    }

    assertThat(health.isSick()).isEqualTo(sick);
  }

  @Test
  void aWatchsLastEventNeedsNoLineFeed() {
    var status = Map.of("kind", "Status", "code", 500, "message", "cannot decode an event");
    server.answers = _ -> new Answer(200, Map.of("type", "ERROR", "object", status));
    var scope = Scope.of(Kinds.NODE, "");

    assertThatThrownBy(() -> Watching.follow(transport, scope, Format.JSON, "1", _ -> {}, mock()))
        .isInstanceOfSatisfying(ApiException.class, e -> assertThat(e.code()).isEqualTo(500));
  }

  private static Request read() {
    return new Request("GET", List.of("api", "v1", "nodes"));
  }
}
