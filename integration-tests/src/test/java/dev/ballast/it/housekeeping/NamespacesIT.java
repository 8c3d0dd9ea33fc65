package dev.ballast.it.housekeeping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import dev.ballast.cluster.LoopbackServer;
import dev.ballast.cluster.User;
import dev.ballast.housekeeping.HousekeepingModule;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class NamespacesIT {
  private static final Kind<Json> ACCOUNTS =
      Kind.json(new ResourceType("", "v1", "ServiceAccount", "serviceaccounts", true));
  private static final Kind<Json> APIS =
      Kind.json(
          new ResourceType("apiregistration.k8s.io", "v1", "APIService", "apiservices", false));
  private static final String ROOT_CA = "kube-root-ca.crt";

  @RegisterExtension final TestCluster cluster = new TestCluster();

  @Test
  void podsGoFirstAndEachThingThatBlocksIsNamedUntilTheNamespaceIsGone() {
    String group = cluster.namespace() + ".example.com";
    cluster.create(
        Manifest.pod("stuck", "app").with("metadata.finalizers", List.of("example.com/hold")));
    IntStream.range(0, 110)
        .forEach(n -> cluster.create(Manifest.of(Kinds.CONFIG_MAP.type(), "map-" + n)));
    cluster.controllers(new HousekeepingModule()).only("namespace").start();

    cluster.delete(Kinds.NAMESPACE, cluster.namespace());

    awaitCondition("NamespaceFinalizersRemaining", "example.com/hold on pods/stuck");
    assertThat(cluster.list(Kinds.CONFIG_MAP)).hasSize(110);
    assertThat(explain()).contains("pods (stuck)", "example.com/hold");

    register(group, Map.of("namespace", cluster.namespace(), "name", "absent"));
    try {
      awaitCondition("NamespaceDeletionDiscoveryFailure", group + "/v1");
      cluster.set(Kinds.POD, "stuck", "metadata.finalizers", null);
      await().until(() -> cluster.list(Kinds.CONFIG_MAP).isEmpty());
      assertThat(explain()).contains(group + "/v1");
    } finally {
      cluster.delete(APIS, "v1." + group);
    }

    await()
        .untilAsserted(
            () -> assertThat(cluster.find(Kinds.NAMESPACE, cluster.namespace())).isEmpty());
    assertThat(cluster.network().writes())
        .filteredOn(write -> write.resource().equals("configmaps"))
        .as("so many go in one request")
        .hasSize(1);
  }

  @Test
  void aDeadApiThatOfferedNothingToDeleteHoldsNoNamespace() {
    String group = cluster.namespace() + ".example.com";
    var readings =
        Map.of(
            "name",
            "readings",
            "kind",
            "Reading",
            "namespaced",
            true,
            "verbs",
            List.of("get", "list"));
    var listing =
        Map.of(
            "kind",
            "APIResourceList",
            "apiVersion",
            "v1",
            "groupVersion",
            group + "/v1",
            "resources",
            List.of(readings));
    var server =
        cluster
            .local()
            .serve(exchange ->
                LoopbackServer.reply(
                    exchange,
                    exchange.getRequestURI().getPath().equals("/apis") ? 404 : 200,
                    listing));
    cluster.afterwards(server::close);
    String home = cluster.newNamespace();
    cluster.create(
        Manifest.of(Kinds.SERVICE.type(), "api")
            .in(home)
            .with("spec", Map.of("type", "ExternalName", "externalName", "localhost")));
    register(group, Map.of("namespace", home, "name", "api", "port", server.port()));
    cluster.afterwards(() ->
        cluster.local().api().delete("/apis/apiregistration.k8s.io/v1/apiservices/v1." + group));
    await().until(() -> discovery().contains("\"readings\""));

    cluster.controllers(new HousekeepingModule()).only("namespace").start();
    await()
        .until(() ->
            cluster.network().requests().stream()
                .anyMatch(it -> it.uri().getPath().equals("/apis") && it.code() == 200));
    cluster.set(APIS, "v1." + group, "spec.service.name", "absent");
    await().until(() -> discovery().contains("Stale"));
    cluster.delete(Kinds.NAMESPACE, cluster.namespace());

    await()
        .until(() -> {
          cluster.clock().advance(Duration.ofSeconds(1));
          return cluster.find(Kinds.NAMESPACE, cluster.namespace()).isEmpty();
        });
  }

  private void register(String group, Map<String, Object> service) {
    cluster.create(
        Manifest.of(APIS.type(), "v1." + group)
            .with("spec.group", group)
            .with("spec.version", "v1")
            .with("spec.groupPriorityMinimum", 1)
            .with("spec.versionPriority", 1)
            .with("spec.insecureSkipTLSVerify", true)
            .with("spec.service", service));
  }

  private String discovery() throws IOException {
    var request =
        new okhttp3.Request.Builder()
            .url(cluster.local().server() + "/apis")
            .header("Authorization", "Bearer " + cluster.local().token(User.ADMIN))
            .header(
                "Accept", "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList");
    try (var response = cluster.local().http().newCall(request.build()).execute()) {
      return response.body().string();
    }
  }

  @Test
  void theAccountAndTheRootCaAreRestoredAndATakeoverWritesNothing() throws IOException {
    String pem = Files.readString(cluster.local().certificateFile());
    var controllers =
        cluster
            .controllers(new HousekeepingModule())
            .only("serviceaccount", "root-ca-cert-publisher")
            .start();
    cluster.await(Kinds.CONFIG_MAP, ROOT_CA, map -> map.getDataMap().equals(Map.of("ca.crt", pem)));

    cluster.set(Kinds.CONFIG_MAP, ROOT_CA, "data", Map.of("ca.crt", "forged", "extra", "key"));
    cluster.await(Kinds.CONFIG_MAP, ROOT_CA, map -> map.getDataMap().equals(Map.of("ca.crt", pem)));

    controllers.stop();
    cluster.network().forget();
    controllers.start();
    cluster.delete(ACCOUNTS, "default");
    cluster.await(ACCOUNTS, "default", _ -> true);
    assertThat(cluster.network().writes())
        .singleElement()
        .matches(write -> write.is("create", "serviceaccounts"));
  }

  private void awaitCondition(String type, String words) {
    cluster.await(
        Kinds.NAMESPACE,
        cluster.namespace(),
        namespace ->
            namespace.getStatus().getConditionsList().stream()
                .anyMatch(it ->
                    it.getType().equals(type)
                        && it.getStatus().equals("True")
                        && it.getMessage().contains(words)));
  }

  private String explain() {
    Explainer explainer = new HousekeepingModule().explainers().getFirst();
    return explainer
        .explain(new Evidence(cluster.reader()), Key.of(cluster.namespace()), Instant.now())
        .verdict();
  }
}
