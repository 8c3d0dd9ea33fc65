package dev.ballast.it.binary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Kinds;
import dev.ballast.cluster.Programs;
import dev.ballast.cluster.User;
import dev.ballast.testkit.Fault;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import okhttp3.Request;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The binary and the real kube-controller-manager, on that one's Lease. */
class DropInIT {
  private static final String NAME = "kube-controller-manager";
  private static final String LEASE =
      "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/" + NAME;

  @RegisterExtension final TestCluster cluster = new TestCluster();
  @TempDir Path folder;

  @BeforeEach
  void leaveNoStockLease() {
    cluster.afterwards(
        () -> cluster.kubectl("delete", "-n", "kube-system", "--ignore-not-found", "lease", NAME));
  }

  private Binary start(Path program, Path kubeconfig, String... flags) throws IOException {
    List<String> all =
        new ArrayList<>(
            List.of(
                "--kubeconfig=" + kubeconfig,
                "--bind-address=127.0.0.1",
                "--use-service-account-credentials=true",
                "--leader-elect-lease-duration=3s",
                "--leader-elect-renew-deadline=2s",
                "--leader-elect-retry-period=250ms"));
    all.addAll(List.of(flags));
    return Binary.start(program, cluster, folder, all);
  }

  /** With a controller that changes nothing in a cluster which other tests share. */
  private Binary startStock() throws IOException {
    return start(
        Programs.find(NAME),
        cluster.local().kubeconfig(User.ADMIN),
        "--controllers=csrcleaner",
        "--secure-port=0");
  }

  private String read(int port, String path) throws IOException {
    var request =
        new Request.Builder()
            .url("https://127.0.0.1:" + port + path)
            .header("Authorization", "Bearer " + cluster.local().token(User.ADMIN));
    try (var response = cluster.local().http().newCall(request.build()).execute()) {
      return response.body().string();
    }
  }

  private String[] serving(int port, String... flags) {
    Path certificate = cluster.local().certificateFile();
    return Stream.concat(
            Stream.of(
                "--secure-port=" + port,
                "--tls-cert-file=" + certificate,
                "--tls-private-key-file=" + certificate.resolveSibling("tls.key"),
                "--watch-namespaces=" + cluster.namespace()),
            Stream.of(flags))
        .toArray(String[]::new);
  }

  @Test
  void itWaitsForTheStockManagerTakesOverAndHandsBack() throws Exception {
    Binary stock = startStock();
    stock.awaitLog("successfully acquired lease");
    int port = Binary.freePort();
    Path link = Files.createSymbolicLink(folder.resolve(NAME), Binary.PATH);
    // RKE2's, kOps' and Talos' flags that kubeadm lacks.
    Binary ballast =
        start(
            link,
            cluster.network().kubeconfig(User.CONTROLLER_MANAGER),
            serving(
                port,
                "--controllers=replicaset,-service,-route,-cloud-node-lifecycle",
                "--permit-port-sharing=true",
                "--configure-cloud-routes=false",
                "--cloud-provider=external",
                "--cloud-config=/etc/kubernetes/absent",
                "--flex-volume-plugin-dir=/absent",
                "--attach-detach-reconcile-sync-period=1m0s",
                "--profiling=false",
                "--tls-min-version=VersionTLS13",
                "--v=2"));
    cluster.create(Manifest.replicaSet("web", 1));
    ballast.awaitLog("Standing by");
    assertThat(read(port, "/healthz?verbose"))
        .contains("[+]leaderElection ok", "[+]replicaset-controller ok");
    assertThat(read(port, "/metrics/slis"))
        .contains(
            "kubernetes_healthcheck{name=\"leaderElection\",type=\"healthz\"} 1",
            "kubernetes_healthchecks_total{",
            "process_start_time_seconds");
    assertThat(read(port, "/configz")).contains("\"ResourceName\":\"" + NAME + "\"");
    assertThat(cluster.list(Kinds.POD)).isEmpty();

    stock.tether().close();
    await().until(() -> cluster.list(Kinds.POD).size() == 1);

    Binary returned = startStock();
    returned.awaitLog("attempting to acquire leader lease");
    assertThat(returned.log()).doesNotContain("successfully acquired");
    ballast.tether().process().toHandle().destroy();
    returned.awaitLog("successfully acquired lease");
    assertThat(cluster.network().requests()).noneMatch(request -> request.code() == 403);
  }

  @Test
  void underItsOwnNameItLeavesTheLaterControllersAndSaysWhenTheyRunNowhere() throws Exception {
    cluster
        .local()
        .api()
        .apply(
            LEASE,
            Map.of(
                "apiVersion",
                "coordination.k8s.io/v1",
                "kind",
                "Lease",
                "spec",
                Map.of("holderIdentity", "")));
    int port = Binary.freePort();
    Fault unreadable = cluster.network().refuse(500, request -> request.name().equals(NAME));
    Binary ballast =
        start(
            Binary.PATH,
            cluster.network().kubeconfig(User.CONTROLLER_MANAGER),
            serving(port, "--controllers=replicaset,statefulset", "--leader-elect=false"));

    ballast.awaitLog("cannot be read");
    unreadable.end();
    ballast.awaitLog(NAME + " exists");
    ballast.awaitLog("These controllers run nowhere");
    assertThat(ballast.log()).contains("Not running statefulset-controller", "--later-controllers");
    assertThat(read(port, "/healthz?verbose")).doesNotContain("statefulset-controller");
    assertThat(read(port, "/metrics")).containsPattern("ballast_controllers_running_nowhere [1-9]");
  }
}
