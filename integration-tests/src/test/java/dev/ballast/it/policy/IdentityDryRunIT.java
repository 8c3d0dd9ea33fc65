package dev.ballast.it.policy;

import static dev.ballast.it.policy.Fixtures.POLICIES;
import static dev.ballast.it.policy.Fixtures.QUOTAS;
import static dev.ballast.it.policy.Fixtures.REQUESTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kinds;
import dev.ballast.cluster.TetheredProcess;
import dev.ballast.cluster.User;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class IdentityDryRunIT {
  private static final Path BINARY = Path.of(System.getProperty("ballast.binary")).normalize();

  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final Fixtures fixtures = new Fixtures(cluster);

  /** It runs the binary, and so shows too that the bundle finds the host's libraries. */
  @Test
  void aDryRunReportsItsWritesWithNoKeyOrTokenInThem(@TempDir Path folder) throws IOException {
    cluster.create(Manifest.of(Kinds.SERVICE_ACCOUNT.type(), "robot"));
    cluster.create(fixtures.tokenSecret("key", "robot"));
    cluster.create(Manifest.of(QUOTAS.type(), "team").with("spec.hard.pods", 1));
    String request =
        fixtures.openssl("", "req", "-new", "-key", fixtures.keyFile(), "-subj", "/CN=alice");
    Json created =
        fixtures.create(
            Manifest.of(REQUESTS.type(), fixtures.unique("alice"))
                .with(
                    "spec",
                    Map.of(
                        "request",
                        Fixtures.base64(request),
                        "signerName",
                        "kubernetes.io/kube-apiserver-client",
                        "usages",
                        List.of("client auth"))));
    cluster
        .writer()
        .update(
            REQUESTS,
            created.with(
                "status",
                Map.of("conditions", List.of(Map.of("type", "Approved", "status", "True")))),
            "approval");
    var rule =
        Map.of(
            "apiGroups",
            List.of("policy"),
            "apiVersions",
            List.of("v1"),
            "operations",
            List.of("CREATE"),
            "resources",
            List.of("poddisruptionbudgets"));
    fixtures.create(
        Manifest.of(POLICIES.type(), fixtures.unique("typo"))
            .with("spec.matchConstraints.resourceRules", List.of(rule))
            .with("spec.validations", List.of(Map.of("expression", "object.spec.nope == 1"))));
    Path log = folder.resolve("ballast.log");
    List<String> command =
        List.of(
            BINARY.toString(),
            "--dry-run",
            "--later-controllers",
            "--secure-port=0",
            "--kubeconfig=" + cluster.network().kubeconfig(User.ADMIN),
            "--watch-namespaces=" + cluster.namespace(),
            "--controllers=csrsigning,serviceaccount-token,resourcequota,validatingadmissionpolicy-status-controller",
            "--cluster-signing-cert-file=" + fixtures.caFile(),
            "--cluster-signing-key-file=" + fixtures.keyFile(),
            "--service-account-private-key-file=" + fixtures.keyFile());

    try (var _ = TetheredProcess.start(command, log)) {
      await()
          .untilAsserted(() ->
              assertThat(log)
                  .content()
                  .contains(
                      "data.token: unset -> \"withheld\"",
                      "status.certificate",
                      "status.used.pods",
                      "undefined field"));
    }

    assertThat(log)
        .content()
        .doesNotContain("eyJhbGci", Files.readAllLines(Path.of(fixtures.keyFile())).get(2));
    assertThat(cluster.network().writes()).isEmpty();
  }
}
