package dev.ballast.it.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Services' endpoints and address ranges. */
final class NetworkStories {
  private static final Kind<Json> ENDPOINTS =
      Kind.json(new ResourceType("", "v1", "Endpoints", "endpoints", true));
  private static final Kind<Json> RANGES =
      Kind.json(new ResourceType("networking.k8s.io", "v1", "ServiceCIDR", "servicecidrs", false));
  private static final Manifest SERVICE =
      Manifest.of(Kinds.SERVICE.type(), "web").with("spec.ports", ports(80));

  /** It names the change that a write answers, so a write that is repeated may lack it. */
  private static final String TRIGGER_TIME = ".*last-change-trigger-time = .*";

  private NetworkStories() {}

  static List<Story> all() {
    return List.of(endpoints(), mirroring(), serviceRange());
  }

  private static Story endpoints() {
    return Story.of("endpoints", "endpointslice", "endpoints")
        .given(
            (run, _) -> Stream.of("one", "two").forEach(it -> run.create(Manifest.pod(it, "web"))))
        .tells(sweep ->
            sweep
                .step(run -> run.create(SERVICE.with("spec.selector.app", "web")))
                .step(run -> run.set(Kinds.SERVICE, "web", "spec.ports", ports(8080)))
                .step(run -> run.delete(Kinds.POD, "one"))
                .ignoring(TRIGGER_TIME)
                .invariant(NetworkStories::oneSlice)
                .atTheEnd(run ->
                    assertThat(run.list(Kinds.ENDPOINT_SLICE).getFirst().getEndpointsCount())
                        .isOne()));
  }

  private static Story mirroring() {
    return Story.of("mirroring", "endpointslice-mirroring")
        .given((run, _) -> run.create(SERVICE))
        .tells(sweep ->
            sweep
                .step(run ->
                    run.create(
                        Manifest.of(ENDPOINTS.type(), "web")
                            .with(
                                "subsets",
                                List.of(subset("192.0.2.1", 80), subset("192.0.2.2", 81)))))
                .step(run -> run.set(ENDPOINTS, "web", "subsets", List.of(subset("192.0.2.3", 82))))
                .invariant(run -> assertThat(run.list(Kinds.ENDPOINT_SLICE)).hasSizeLessThan(3))
                .atTheEnd(run -> assertThat(run.list(Kinds.ENDPOINT_SLICE)).hasSize(1)));
  }

  private static Story serviceRange() {
    return Story.of("service-range", "service-cidr")
        .tells(sweep ->
            sweep
                .step(run ->
                    run.create(
                        Manifest.of(RANGES.type(), run.namespace())
                            .with("spec.cidrs", List.of("10.97.8.0/24"))))
                .step(run -> run.delete(RANGES, run.namespace()))
                .settlingFor(Duration.ofSeconds(20))
                .atTheEnd(run -> assertThat(run.find(RANGES, run.namespace())).isEmpty()));
  }

  private static void oneSlice(TestCluster run) {
    assertThat(run.list(Kinds.ENDPOINT_SLICE)).hasSizeLessThan(2);
  }

  private static List<?> ports(int port) {
    return List.of(Map.of("port", port));
  }

  private static Map<?, ?> subset(String address, int port) {
    return Map.of("addresses", List.of(Map.of("ip", address)), "ports", ports(port));
  }
}
