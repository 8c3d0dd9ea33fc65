package dev.ballast.bench;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import dev.ballast.cluster.Document;
import dev.ballast.testkit.Manifest;
import io.kubernetes.client.proto.V1;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Deployments whose pods are the size of a production service's, and their Services. */
final class Services {
  static final Kind<V1.Endpoints> ENDPOINTS =
      Kind.model(
          new ResourceType("", "v1", "Endpoints", "endpoints", true),
          V1.Endpoints.getDefaultInstance());

  private Services() {}

  /** The Service for the pods of an app. */
  static Manifest inFrontOf(String app) {
    return Manifest.of(Kinds.SERVICE.type(), app)
        .with("spec.selector.app", app)
        .with("spec.ports", List.of(Map.of("port", 80)));
  }

  static Manifest of(String name, int replicas, int version) {
    var probe = Map.of("httpGet", Map.of("path", "/healthz", "port", 8080));
    var settings =
        IntStream.range(0, 12)
            .mapToObj(n -> Map.of("name", "SETTING_" + n, "value", "value-of-setting-" + n));
    var container =
        Json.of(Map.of("name", "app", "image", "app:" + version))
            .with("resources", Map.of("requests", Map.of("cpu", "100m")))
            .with("env", settings.toList())
            .with("ports", List.of(Map.of("name", "http", "containerPort", 8080)))
            .with("readinessProbe", probe)
            .with("livenessProbe", probe)
            .with("volumeMounts", List.of(Map.of("name", "config", "mountPath", "/etc/app")));
    return Manifest.deployment(name, replicas)
        .with(
            "spec.template.metadata.annotations",
            Map.of("prometheus.io/scrape", "true", "checksum/config", "5e".repeat(30)))
        .with("spec.template.spec.containers", List.of(container))
        .with(
            "spec.template.spec.volumes",
            List.of(Map.of("name", "config", "configMap", Map.of("name", name))));
  }

  static boolean isRolledOut(Document deployment) {
    Document status = deployment.at("status");
    return status.number("observedGeneration") == deployment.number("metadata", "generation")
        && Stream.of("replicas", "updatedReplicas", "availableReplicas")
            .allMatch(count -> status.number(count) == deployment.number("spec", "replicas"));
  }
}
