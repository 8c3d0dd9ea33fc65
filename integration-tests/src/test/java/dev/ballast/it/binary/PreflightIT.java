package dev.ballast.it.binary;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Json;
import dev.ballast.cluster.User;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.Outcome;
import dev.ballast.testkit.Request;
import dev.ballast.testkit.TestCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PreflightIT {
  private static final String PODS = "/api/v1/namespaces/kube-system/pods";

  @RegisterExtension final TestCluster cluster = new TestCluster();

  /** So every built-in controller declares no more than its built-in role allows. */
  @Test
  void kubeadmsPodMayBeReplacedWithNothingInstalled() {
    Path ca = cluster.local().certificateFile();
    Path key = ca.resolveSibling("tls.key");
    mirrorPod(
        "--controllers=*,bootstrapsigner,tokencleaner",
        "--use-service-account-credentials=true",
        "--cluster-name=kubernetes",
        "--root-ca-file=" + ca,
        "--service-account-private-key-file=" + key,
        "--cluster-signing-cert-file=" + ca,
        "--cluster-signing-key-file=" + key,
        "--allocate-node-cidrs=true",
        "--cluster-cidr=10.244.0.0/16",
        "--service-cluster-ip-range=10.96.0.0/16");
    cluster.create(Manifest.deployment("web", 2));

    Outcome outcome =
        Binary.run(
            cluster,
            "preflight",
            "-o",
            "json",
            "--kubeconfig=" + cluster.network().kubeconfig(User.ADMIN));

    assertThat(outcome.status()).as(outcome.toString()).isZero();
    Json verdict = Json.parse(outcome.output());
    assertThat(verdict.at("summary").text())
        .contains("Go ahead", "with the flags of pod " + cluster.namespace());
    assertThat(verdict.at("writes", "deployment-controller").fields())
        .containsKey("create replicasets.apps");
    assertThat(cluster.network().requests())
        .filteredOn(it -> !Set.of("get", "list", "watch").contains(it.verb()))
        .extracting(Request::resource)
        .containsOnly("subjectaccessreviews");
  }

  @Test
  void aControllerThatWouldRunTwiceAndAMissingPermissionEachBlock() {
    mirrorPod("--controllers=*,-ttl");

    Outcome outcome =
        Binary.run(
            cluster,
            "preflight",
            "--controllers=replicaset,-ttl",
            "--timeout=1s",
            "--kubeconfig=" + cluster.local().kubeconfig(User.CONTROLLER_MANAGER));

    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.out())
        .startsWith("Do not start Ballast beside kube-controller-manager (2 blockers)")
        .contains("--controllers=*,-ttl,-replicaset-controller", "may not:", "create pods");
  }

  private void mirrorPod(String... flags) {
    Json container =
        Json.EMPTY
            .with("name", "manager")
            .with("image", "app:1")
            .with("command", List.of("kube-controller-manager"))
            .with("args", List.of(flags));
    Json metadata =
        Json.EMPTY
            .with("name", cluster.namespace())
            .with("labels", Map.of("component", "kube-controller-manager"))
            .with("annotations", Map.of("kubernetes.io/config.mirror", "hash"));
    var api = cluster.local().api();
    api.create(
        PODS,
        Json.EMPTY
            .with("metadata", metadata)
            .with("spec", Map.of("nodeName", "control-plane", "containers", List.of(container)))
            .toString());
    cluster.afterwards(
        () -> api.delete(PODS + "/" + cluster.namespace(), Map.of("gracePeriodSeconds", 0)));
  }
}
