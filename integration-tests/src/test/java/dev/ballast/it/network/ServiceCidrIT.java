package dev.ballast.it.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.it.NeedsKubernetes134;
import dev.ballast.network.NetworkModule;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@NeedsKubernetes134
class ServiceCidrIT {
  private static final Kind<Json> RANGE =
      Kind.json(new ResourceType("networking.k8s.io", "v1", "ServiceCIDR", "servicecidrs", false));
  private static final ResourceType ADDRESS =
      new ResourceType("networking.k8s.io", "v1", "IPAddress", "ipaddresses", false);

  @RegisterExtension final TestCluster cluster = new TestCluster();

  @Test
  void aDeletedRangeStaysWhileItAloneCoversAnAddressEvenOneThatTheWatchHides() {
    String name = cluster.namespace();
    cluster.controllers(new NetworkModule()).only("service-cidr-controller").start();
    cluster.create(Manifest.of(RANGE.type(), name).with("spec.cidrs", List.of("10.97.7.0/24")));
    Json ready = cluster.await(RANGE, name, it -> readiness(it).equals("True "));
    assertThat(Metadata.of(ready).finalizers())
        .containsExactly("networking.k8s.io/service-cidr-finalizer");

    cluster.network().stallWatches("ipaddresses");
    cluster.create(
        Manifest.of(ADDRESS, "10.97.7.10")
            .with(
                "metadata.labels",
                Map.of("ipaddress.kubernetes.io/managed-by", "ipallocator.k8s.io"))
            .with(
                "spec.parentRef",
                Map.of("resource", "services", "namespace", name, "name", "web")));
    cluster.delete(RANGE, name);
    cluster.clock().advance(Duration.ofSeconds(11));
    cluster.await(RANGE, name, it -> readiness(it).equals("False Terminating"));
    assertThat(new Services(cluster).explain(RANGE.type(), Key.of(name)))
        .contains("is held by Services");

    cluster.delete(Kind.json(ADDRESS), "10.97.7.10");
    await()
        .until(() -> {
          cluster.clock().advance(Duration.ofSeconds(5));
          return cluster.find(RANGE, name).isEmpty();
        });
  }

  private static String readiness(Json range) {
    return range.at("status", "conditions").list().stream()
        .map(it -> it.at("status").text() + " " + it.at("reason").text())
        .findFirst()
        .orElse("");
  }
}
