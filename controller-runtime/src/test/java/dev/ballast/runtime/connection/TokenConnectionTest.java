package dev.ballast.runtime.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.runtime.connection.StubServer.Answer;
import dev.ballast.runtime.connection.StubServer.Seen;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.Test;

class TokenConnectionTest extends ConnectionFixture {
  @Test
  void aRotatedTokenFileIsUsedAndABrokenOneIsNot() throws IOException {
    Files.writeString(folder.resolve("token"), "one\n");
    open(TRUSTED, "tokenFile: token");
    assertThat(call(connection).headers().getFirst("User-Agent")).startsWith("ballast/");

    Files.writeString(folder.resolve("token"), "");
    pass(Duration.ofSeconds(10));
    assertThat(call(connection).authorization()).isEqualTo("Bearer one");

    Files.writeString(folder.resolve("token"), "two\n");
    pass(Duration.ofSeconds(10));
    assertThat(call(connection).authorization()).isEqualTo("Bearer two");
  }

  @Test
  void aRefusalReadsTheKubeconfigAgainAtOnce() throws IOException {
    open(TRUSTED, "token: old");
    server.answers =
        seen -> seen.authorization().endsWith("new") ? Answer.OK : new Answer(401, Map.of());
    assertThatThrownBy(() -> call(connection))
        .hasMessage("the API server refused the credentials of user \"tester\"");

    server.kubeconfig(folder, TRUSTED, "token: new");
    pass(Duration.ofSeconds(1));

    assertThat(call(connection).authorization()).isEqualTo("Bearer new");
  }

  @Test
  void aServiceAccountIsCreatedOnFirstUseAndCarriesNothingOfTheUser() throws IOException {
    HeldCertificate user = server.authority.certificate("manager").build();
    savePair(user.certificatePem(), user.privateKeyPkcs8Pem());
    server.answers = seen -> server.seen.size() == 1 ? new Answer(404, Map.of()) : token("t");
    Connection account =
        open(TRUSTED, PAIR + ", as: zoë, as-groups: [a, b]")
            .asServiceAccount("kube-system", "robot");
    assertThat(server.seen).isEmpty();

    Seen request = call(account);

    String accounts = "/api/v1/namespaces/kube-system/serviceaccounts";
    assertThat(server.seen)
        .extracting(Seen::path)
        .containsExactly(accounts + "/robot/token", accounts, accounts + "/robot/token", "/api");
    assertThat(server.seen.getFirst().headers().get("Impersonate-Group")).containsExactly("a", "b");
    assertThat(request.authorization()).isEqualTo("Bearer t");
    assertThat(request.certificate()).isEmpty();
    assertThat(request.headers()).doesNotContainKey("Impersonate-User");
  }

  @Test
  void aServiceAccountsTokenIsRenewedWhenRefusedAndOutlastsAFailedRenewal() throws IOException {
    var issued = new AtomicInteger();
    server.answers =
        seen ->
            switch (seen.authorization()) {
              case "Bearer user" ->
                  issued.get() < 2
                      ? token("t" + issued.incrementAndGet())
                      : new Answer(403, Map.of("message", "no such right"));
              case "Bearer t1" -> new Answer(401, Map.of());
              default -> Answer.OK;
            };
    Connection account = open(TRUSTED, "token: user").asServiceAccount("kube-system", "robot");
    assertThat(call(account).authorization()).isEqualTo("Bearer t2");

    pass(Duration.ofMinutes(50));
    assertThat(call(account).authorization()).isEqualTo("Bearer t2");

    pass(Duration.ofMinutes(10));
    assertThatThrownBy(() -> call(account))
        .isInstanceOf(CredentialException.class)
        .hasMessage("no token for service account kube-system/robot: no such right");
  }

  private static Answer token(String token) {
    return new Answer(201, Map.of("status", Map.of("token", token)));
  }
}
