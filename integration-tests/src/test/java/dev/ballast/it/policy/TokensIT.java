package dev.ballast.it.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.testkit.Controllers;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.Request;
import dev.ballast.testkit.TestCluster;
import io.kubernetes.client.proto.V1;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TokensIT {
  private static final String INVALID = "kubernetes.io/legacy-token-invalid-since";
  private static final Key CLUSTER_INFO = new Key("kube-public", "cluster-info");

  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final Fixtures fixtures = new Fixtures(cluster);

  private Controllers filling() {
    return fixtures
        .controllers("serviceaccount-token")
        .flag("service-account-private-key-file", fixtures.keyFile())
        .flag("root-ca-file", fixtures.caFile());
  }

  private void account(String name, String... secrets) {
    cluster.create(
        Manifest.of(Kinds.SERVICE_ACCOUNT.type(), name)
            .with("secrets", Stream.of(secrets).map(it -> Map.of("name", it)).toList()));
  }

  private void awaitSecrets(String... names) {
    await()
        .untilAsserted(() ->
            assertThat(cluster.list(Kinds.SECRET))
                .extracting(it -> it.getMetadata().getName())
                .containsExactlyInAnyOrder(names));
  }

  private V1.Secret awaitToken(String name) {
    return cluster.await(Kinds.SECRET, name, it -> it.containsData("token"));
  }

  @Test
  void aTokenLogsInAndGoesWithItsAccount() throws IOException {
    account("robot", "listed", "pull");
    cluster.create(fixtures.tokenSecret("key", "robot"));
    cluster.create(fixtures.tokenSecret("listed", "robot"));
    cluster.create(fixtures.tokenSecret("frozen", "robot").with("immutable", true));
    cluster.create(
        fixtures
            .tokenSecret("namesake", "robot")
            .annotated("kubernetes.io/service-account.uid", "another"));
    cluster.create(
        Manifest.of(Kinds.SECRET.type(), "opaque")
            .annotated("kubernetes.io/service-account.name", "robot"));
    Controllers controllers = filling().start();

    V1.Secret secret = awaitToken("key");
    String token = secret.getDataOrThrow("token").toStringUtf8();
    assertThat(secret.getDataOrThrow("ca.crt").toStringUtf8())
        .isEqualTo(Files.readString(Path.of(fixtures.caFile())));
    assertThat(fixtures.whoIs("--token=" + token))
        .contains("system:serviceaccount:" + cluster.namespace() + ":robot");
    assertThat(fixtures.explain(Kinds.SECRET, cluster.key("key")))
        .contains("holds a token")
        .doesNotContain(token.substring(0, 20));
    await().until(() -> cluster.events("frozen").toString().contains("ImmutableSecret"));
    awaitToken("listed");
    awaitSecrets("key", "listed", "frozen", "opaque");

    controllers.stop();
    cluster.network().forget();
    controllers.start();
    cluster.delete(Kinds.SECRET, "listed");
    cluster.await(
        Kinds.SERVICE_ACCOUNT,
        "robot",
        it -> it.getSecretsCount() == 1 && it.getSecrets(0).getName().equals("pull"));
    assertThat(cluster.network().writes())
        .singleElement()
        .matches(it -> it.is("update", "serviceaccounts"));
    assertThat(cluster.network().requests())
        .filteredOn(it -> it.is("watch", "secrets"))
        .isNotEmpty()
        .allMatch(it -> it.uri().getQuery().contains("type=kubernetes.io/service-account-token"));

    cluster.delete(Kinds.SERVICE_ACCOUNT, "robot");
    awaitSecrets("frozen", "opaque");
  }

  @Test
  void anEmptySecretWaitsAMinuteForItsAccountAndALateWatchDeletesNothing() {
    cluster.create(fixtures.tokenSecret("early", "robot"));
    cluster.create(fixtures.tokenSecret("typo", "robto"));
    cluster.create(fixtures.tokenSecret("leftover", "gone").with("stringData.token", "old"));
    filling().start();
    awaitSecrets("early", "typo");
    account("robot");
    awaitToken("early");

    cluster.network().stallWatches("serviceaccounts");
    account("unseen");
    cluster.create(fixtures.tokenSecret("restored", "unseen").with("stringData.token", "old"));
    cluster.await(Kinds.SECRET, "restored", it -> it.containsData("ca.crt"));

    cluster.clock().advance(Duration.ofMinutes(1));
    awaitSecrets("early", "restored");
    await()
        .until(
            () -> cluster.events("typo").toString().contains("there is no service account robto"));
  }

  @Test
  void anUnusedGeneratedTokenIsInvalidatedAndThenDeleted() {
    account("robot", "unused", "mounted");
    Stream.of("unused", "mounted", "manual")
        .forEach(name -> cluster.create(fixtures.tokenSecret(name, "robot")));
    cluster.create(
        Manifest.pod("user", "app")
            .with(
                "spec.volumes",
                List.of(Map.of("name", "key", "secret", Map.of("secretName", "mounted")))));
    var tracking = new Key("kube-system", "kube-apiserver-legacy-service-account-token-tracking");
    await().until(() -> cluster.reader().get(Kinds.CONFIG_MAP, tracking).isPresent());
    cluster.clock().advance(Duration.ofDays(367));
    fixtures.controllers("legacy-service-account-token-cleaner").start();

    cluster.await(Kinds.SECRET, "unused", it -> it.getMetadata().containsLabels(INVALID));
    assertThat(fixtures.explain(Kinds.SECRET, cluster.key("unused"))).contains("was invalidated");
    cluster.clock().advance(Duration.ofDays(367));

    awaitSecrets("mounted", "manual");
    assertThat(cluster.network().writes()).extracting(Request::name).containsOnly("unused");
  }

  private void bootstrapToken(String id, Instant expiration) {
    fixtures.create(
        Manifest.of(Kinds.SECRET.type(), "bootstrap-token-" + id)
            .in("kube-system")
            .with("type", "bootstrap.kubernetes.io/token")
            .with(
                "stringData",
                Map.of(
                    "token-id",
                    id,
                    "token-secret",
                    "0123456789abcdef",
                    "usage-bootstrap-signing",
                    "true",
                    "expiration",
                    expiration)));
  }

  private void awaitSignatures(String... ids) {
    await()
        .untilAsserted(() ->
            assertThat(
                    cluster.reader().get(Kinds.CONFIG_MAP, CLUSTER_INFO).orElseThrow().getDataMap())
                .containsOnlyKeys(
                    Stream.concat(
                            Stream.of("kubeconfig"),
                            Stream.of(ids).map(id -> "jws-kubeconfig-" + id))
                        .toList()));
  }

  @Test
  void aBootstrapTokenSignsUntilItExpiresAndIsThenDeleted() {
    bootstrapToken("briefs", Instant.now().plus(Duration.ofHours(1)));
    fixtures.create(
        Manifest.of(Kinds.CONFIG_MAP.type(), CLUSTER_INFO.name())
            .in(CLUSTER_INFO.namespace())
            .with("data.kubeconfig", "server: one"));
    Controllers signer =
        fixtures.controllers("bootstrapsigner").watching("kube-system", "kube-public").start();
    bootstrapToken("stable", Instant.now().plus(Duration.ofDays(1)));
    awaitSignatures("briefs", "stable");
    var stable = new Key("kube-system", "bootstrap-token-stable");
    assertThat(fixtures.explain(Kinds.SECRET, stable))
        .contains("It signs cluster-info")
        .doesNotContain("0123456789abcdef");

    cluster.clock().advance(Duration.ofHours(1));
    awaitSignatures("stable");

    signer.stop();
    fixtures.controllers("tokencleaner").watching("kube-system").start();
    await()
        .until(() ->
            cluster
                .reader()
                .get(Kinds.SECRET, new Key("kube-system", "bootstrap-token-briefs"))
                .isEmpty());
    assertThat(cluster.reader().get(Kinds.SECRET, stable)).isPresent();
    cluster.clock().advance(Duration.ofDays(1));
    await().until(() -> cluster.reader().get(Kinds.SECRET, stable).isEmpty());
  }
}
