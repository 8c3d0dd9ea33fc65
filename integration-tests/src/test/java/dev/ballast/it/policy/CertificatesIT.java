package dev.ballast.it.policy;

import static dev.ballast.it.policy.Fixtures.BINDINGS;
import static dev.ballast.it.policy.Fixtures.REQUESTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.testkit.Controllers;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class CertificatesIT {
  private static final String NODE = "/O=system:nodes/CN=system:node:a";
  private static final String NODE_ROLES = "system:certificates.k8s.io:certificatesigningrequests:";

  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final Fixtures fixtures = new Fixtures(cluster);

  @TempDir Path folder;

  private void grant(String role, String user) {
    fixtures.create(
        Manifest.of(BINDINGS.type(), fixtures.unique(role + user))
            .with("roleRef", Map.of("kind", "ClusterRole", "name", role))
            .with("subjects", List.of(Map.of("kind", "User", "name", user))));
  }

  private Manifest request(
      String name, String signer, String usage, String subject, String... options) {
    Stream<String> command =
        Stream.of(
            "req",
            "-new",
            "-newkey",
            "ec",
            "-pkeyopt",
            "ec_paramgen_curve:P-256",
            "-nodes",
            "-subj",
            subject,
            "-keyout",
            folder.resolve(name + ".key").toString());
    String pem =
        fixtures.openssl("", Stream.concat(command, Stream.of(options)).toArray(String[]::new));
    return Manifest.of(REQUESTS.type(), fixtures.unique(name))
        .with(
            "spec",
            Map.of(
                "request",
                Fixtures.base64(pem),
                "signerName",
                "kubernetes.io/" + signer,
                "usages",
                List.of("digital signature", usage)));
  }

  private void askAs(String user, Manifest request) throws IOException {
    Path file = Files.writeString(folder.resolve("request.json"), request.json().toString());
    cluster.kubectl("create", "--validate=false", "--filename=" + file, "--as=" + user);
    cluster.afterwards(() -> cluster.delete(REQUESTS, Metadata.of(request.json()).name()));
  }

  private void decide(String name, String verdict) {
    var status = Map.of("conditions", List.of(Map.of("type", verdict, "status", "True")));
    cluster
        .writer()
        .update(
            REQUESTS,
            cluster.get(REQUESTS, fixtures.unique(name)).with("status", status),
            "approval");
  }

  private Json status(String name) {
    return cluster.get(REQUESTS, fixtures.unique(name)).at("status");
  }

  private String awaitCertificate(String name) throws IOException {
    Json issued =
        cluster.await(
            REQUESTS, fixtures.unique(name), it -> it.at("status", "certificate").exists());
    return Files.write(
            folder.resolve(name + ".crt"),
            Base64.getDecoder().decode(issued.at("status", "certificate").text()))
        .toString();
  }

  private Controllers signing(String... others) {
    return fixtures
        .controllers(
            Stream.concat(Stream.of("csrsigning"), Stream.of(others)).toArray(String[]::new))
        .flag("cluster-signing-cert-file", fixtures.caFile())
        .flag("cluster-signing-key-file", fixtures.keyFile());
  }

  @Test
  void aNodeGetsWhatItsRolesAndTheRulesAllowAndNoMore() throws IOException {
    grant("system:node-bootstrapper", "system:node:a");
    grant(NODE_ROLES + "selfnodeclient", "system:node:a");
    String client = "kube-apiserver-client-kubelet";
    askAs(
        "system:node:a",
        request("other", client, "client auth", "/O=system:nodes/CN=system:node:b"));
    askAs(
        "system:node:a",
        request(
            "renew", client, "client auth", NODE, "-addext", "basicConstraints=critical,CA:TRUE"));
    fixtures.create(
        request(
            "serve",
            "kubelet-serving",
            "server auth",
            NODE,
            "-addext",
            "subjectAltName=DNS:a.example"));
    fixtures.create(request("greedy", client, "client auth", "/O=system:masters" + NODE));
    fixtures.create(request("denied", client, "client auth", NODE));
    decide("denied", "Denied");
    signing("csrapproving").start();

    String renewed = awaitCertificate("renew");
    assertThat(status("renew").at("conditions").list().getFirst().at("reason").text())
        .isEqualTo("AutoApproved");
    assertThat(fixtures.openssl("", "x509", "-noout", "-text", "-in", renewed))
        .contains("CA:FALSE");
    assertThat(
            fixtures.whoIs(
                "--client-certificate=" + renewed, "--client-key=" + folder.resolve("renew.key")))
        .contains("system:node:a", "system:nodes");
    assertThat(List.of(status("other"), status("serve"), status("greedy")))
        .containsOnly(Json.EMPTY);
    assertThat(fixtures.explain(REQUESTS, Key.of(fixtures.unique("serve"))))
        .contains("waits for approval", "a.example", "kubectl certificate approve");

    decide("serve", "Approved");
    decide("greedy", "Approved");
    fixtures.openssl(
        "",
        "verify",
        "-CAfile",
        fixtures.caFile(),
        "-purpose",
        "sslserver",
        "-verify_hostname",
        "a.example",
        awaitCertificate("serve"));
    cluster.await(
        REQUESTS,
        fixtures.unique("greedy"),
        it -> it.toString().contains("SignerValidationFailure"));

    // Without its cap, the back-off would grow to minutes here.
    for (int refusals = 0; refusals < 10; refusals++) {
      cluster.network().forget();
      await()
          .pollInterval(Duration.ofMillis(20))
          .until(() -> {
            cluster.clock().advance(Duration.ofSeconds(30));
            return cluster.network().requests().stream()
                .anyMatch(it -> it.is("create", "subjectaccessreviews"));
          });
    }
    assertThat(status("other")).isEqualTo(Json.EMPTY);
    grant(NODE_ROLES + "nodeclient", "system:node:a");
    cluster.kubectl(
        "auth",
        "can-i",
        "create",
        "certificatesigningrequests",
        "--subresource=nodeclient",
        "--as=system:node:a");
    cluster.clock().advance(Duration.ofSeconds(35));
    awaitCertificate("other");
    assertThat(List.of(status("greedy"), status("denied")))
        .noneMatch(it -> it.at("certificate").exists());
  }

  @Test
  void anExpiredCaSignsNothingAndFailsNothing() {
    fixtures.create(request("late", "kube-apiserver-client", "client auth", "/CN=alice"));
    decide("late", "Approved");
    cluster.clock().advance(Duration.ofDays(400));
    signing().start();

    await()
        .until(() ->
            cluster.reader().list(Kinds.EVENT, "default").stream()
                .anyMatch(it ->
                    it.getReason().equals("SignerExpired")
                        && it.getInvolvedObject().getName().equals(fixtures.unique("late"))));
    assertThat(cluster.network().writes()).isEmpty();
  }

  @Test
  void aNewLeaderSweepsAtOnceAndSparesWhatMayStillBeSigned() {
    for (String name : List.of("denied", "unsigned", "pending")) {
      fixtures.create(request(name, "kube-apiserver-client", "client auth", "/CN=alice"));
    }
    decide("denied", "Denied");
    decide("unsigned", "Approved");
    cluster.clock().advance(Duration.ofHours(23));
    fixtures.controllers("csrcleaner").start();

    await().untilAsserted(() -> assertThat(left()).containsOnly("unsigned", "pending"));
    cluster.clock().advance(Duration.ofHours(2));
    await().untilAsserted(() -> assertThat(left()).isEmpty());
  }

  private List<String> left() {
    return cluster.list(REQUESTS).stream()
        .map(it -> Metadata.of(it).name())
        .filter(name -> name.startsWith(fixtures.unique("")))
        .map(name -> name.substring(fixtures.unique("").length()))
        .toList();
  }
}
