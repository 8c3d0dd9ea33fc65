package dev.ballast.testkit;

import dev.ballast.api.ControllerModule;
import dev.ballast.api.client.Patch;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.cluster.ClusterException;
import dev.ballast.cluster.Document;
import dev.ballast.cluster.LocalCluster;
import dev.ballast.cluster.MetricsApi;
import dev.ballast.cluster.User;
import dev.ballast.cluster.Waiting;
import dev.ballast.runtime.DirectClient;
import dev.ballast.runtime.connection.Connection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The one cluster of a test run, and what its tests share. */
final class SharedCluster implements AutoCloseable {
  private static final String DEFINITIONS =
      "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

  /** What a later test's controllers would act on, apart from custom resources. */
  private static final List<String> SWEPT =
      List.of(
          "/apis/autoscaling/v2/namespaces/%s/horizontalpodautoscalers",
          "/apis/policy/v1/namespaces/%s/poddisruptionbudgets",
          "/apis/batch/v1/namespaces/%s/cronjobs",
          "/apis/batch/v1/namespaces/%s/jobs",
          "/apis/apps/v1/namespaces/%s/statefulsets",
          "/apis/apps/v1/namespaces/%s/daemonsets",
          "/apis/apps/v1/namespaces/%s/deployments",
          "/apis/apps/v1/namespaces/%s/replicasets",
          "/api/v1/namespaces/%s/replicationcontrollers",
          "/api/v1/namespaces/%s/services",
          "/api/v1/namespaces/%s/resourcequotas",
          "/api/v1/namespaces/%s/configmaps",
          "/api/v1/namespaces/%s/pods");

  final LocalCluster local;
  final DirectClient admin;
  private final Connection connection;
  private @Nullable MetricsApi metrics;

  SharedCluster() {
    String running = System.getenv().getOrDefault("BALLAST_TEST_CLUSTER", "");
    local = running.isEmpty() ? LocalCluster.start() : LocalCluster.attach(Path.of(running));
    connection = Connection.open(Connection.Options.of(local.kubeconfig(User.ADMIN)));
    admin = new DirectClient(connection);
  }

  synchronized MetricsApi metrics() {
    if (metrics == null) {
      metrics = new MetricsApi(local);
    }
    return metrics;
  }

  /** Applies a module's manifests, and waits until the kinds that they define are served. */
  void install(ControllerModule module) {
    for (Json object : module.manifests()) {
      Key key = Metadata.of(object).key();
      ResourceType type = served(object.at("apiVersion").text(), object.at("kind").text());
      admin.writer().patch(Kind.json(type), key, Patch.apply(object));
      if (type.kind().equals("CustomResourceDefinition")) {
        Json spec = object.at("spec");
        String version = spec.at("versions").list().getFirst().at("name").text();
        served(spec.at("group").text() + "/" + version, spec.at("names", "kind").text());
      }
    }
  }

  private ResourceType served(String apiVersion, String kind) {
    var found = new ArrayList<ResourceType>();
    Waiting.until(
        "the server offers " + kind + " in " + apiVersion,
        TestCluster.PATIENCE,
        () -> {
          admin.discovery().refresh().find(apiVersion, kind).ifPresent(e -> found.add(e.type()));
          return !found.isEmpty();
        });
    return found.getFirst();
  }

  /** Removes a namespace at once, doing as much of a namespace controller's work as matters. */
  void sweep(String namespace) {
    var paths = new ArrayList<String>();
    local.api().get(DEFINITIONS).list("items").forEach(d -> pathOf(d).ifPresent(paths::add));
    paths.addAll(SWEPT);
    for (String path : paths) {
      var now = Map.of("gracePeriodSeconds", 0, "propagationPolicy", "Background");
      unlessRefused(() -> local.api().delete(path.replace("%s", namespace), now));
    }
    String path = "/api/v1/namespaces/" + namespace;
    unlessRefused(() -> local.api().delete(path));
    var finalized = Map.of("metadata", Map.of("name", namespace));
    unlessRefused(() -> local.api().replace(path + "/finalize", finalized));
  }

  private static Optional<String> pathOf(Document definition) {
    Document spec = definition.at("spec");
    String version = spec.list("versions").getFirst().text("name");
    String api = "/apis/" + spec.text("group") + "/" + version;
    return Optional.of(api + "/namespaces/%s/" + spec.text("names", "plural"))
        .filter(_ -> spec.text("scope").equals("Namespaced"));
  }

  private static void unlessRefused(Runnable request) {
    try {
      request.run();
    } catch (ClusterException _) {
      // The test deleted the namespace itself, or broke a resource on purpose.
    }
  }

  @Override
  public void close() {
    try (local;
        connection) {
      if (metrics != null) {
        metrics.close();
      }
    }
  }
}
