package dev.ballast.it.operation;

import dev.ballast.api.Flag;
import dev.ballast.api.Flags;
import dev.ballast.api.object.Json;
import dev.ballast.cluster.User;
import dev.ballast.deployment.DeploymentModule;
import dev.ballast.replicaset.ReplicaSetModule;
import dev.ballast.runtime.ControllerHost;
import dev.ballast.runtime.HostSettings;
import dev.ballast.runtime.HostedController;
import dev.ballast.runtime.HostedController.Phase;
import dev.ballast.runtime.ServiceRegistry;
import dev.ballast.runtime.connection.Connection;
import dev.ballast.runtime.election.ElectionOptions;
import dev.ballast.runtime.operation.Operation;
import dev.ballast.runtime.operation.OperationOptions;
import dev.ballast.runtime.serving.ServingOptions;
import dev.ballast.runtime.tls.Trust;
import dev.ballast.testkit.TestCluster;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** A manager of Deployments and ReplicaSets in this process, with the stock manager's identity. */
final class Instance implements Flags {
  final PrometheusRegistry metrics = new PrometheusRegistry();
  final Connection connection;
  final ControllerHost host;
  private final TestCluster cluster;
  private Operation operation;

  Instance(TestCluster cluster, boolean serviceAccounts) {
    this.cluster = cluster;
    connection =
        Connection.open(
            Connection.Options.of(cluster.network().kubeconfig(User.CONTROLLER_MANAGER)));
    var settings =
        new HostSettings(serviceAccounts, "kube-system", List.of(cluster.namespace()), 0, 0);
    host = new ControllerHost(connection, settings, metrics, InstantSource.system());
    ServiceRegistry services = ServiceRegistry.inMemory();
    Stream.of(new DeploymentModule().controllers(), new ReplicaSetModule().controllers())
        .flatMap(List::stream)
        .forEach(controller -> host.add(controller, true, this, services).start());
    cluster.afterwards(this::stop);
  }

  /** Starts one that competes for a Lease named after the test's namespace. */
  static Instance elected(TestCluster cluster, Duration renewDeadline) {
    var election =
        new ElectionOptions(
            "kube-system",
            cluster.namespace(),
            renewDeadline.plusSeconds(1),
            renewDeadline,
            renewDeadline.dividedBy(4));
    return new Instance(cluster, true).start(Optional.of(election), false);
  }

  Instance start(Optional<ElectionOptions> election, boolean dryRun) {
    var serving =
        new ServingOptions(
            "127.0.0.1",
            0,
            ServingOptions.Tls.DEFAULT,
            ServingOptions.Authentication.DEFAULT,
            ServingOptions.Authorization.DEFAULT);
    operation =
        Operation.open(
            connection,
            host,
            metrics,
            new OperationOptions(election, Optional.of(serving), dryRun, "1.2.3"),
            () -> Json.EMPTY);
    operation.start();
    return this;
  }

  void stop() {
    if (operation != null) {
      operation.close();
    }
    host.close();
    connection.close();
  }

  boolean isAll(Phase phase) {
    return host.controllers().stream()
        .map(HostedController::state)
        .allMatch(state -> state.phase() == phase);
  }

  /** The status and the body. */
  String read(String path, User user) throws IOException, GeneralSecurityException {
    var tls = SSLContext.getInstance("TLS");
    tls.init(null, new TrustManager[] {Trust.anyone()}, null);
    var client =
        new OkHttpClient.Builder().sslSocketFactory(tls.getSocketFactory(), Trust.anyone()).build();
    var request =
        new Request.Builder()
            .url("https://127.0.0.1:" + operation.port().orElseThrow() + path)
            .header("Authorization", "Bearer " + cluster.local().token(user))
            .header("Connection", "close");
    try (Response response = client.newCall(request.build()).execute()) {
      return response.code() + " " + response.body().string();
    }
  }

  @Override
  public <T> T get(Flag<T> flag) {
    return flag.parser().apply(flag.fallback());
  }
}
