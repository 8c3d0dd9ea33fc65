package dev.ballast.network.servicecidr;

import dagger.Component;
import dev.ballast.api.Controller;
import dev.ballast.api.Term;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import io.kubernetes.client.proto.V1Networking;
import java.time.Duration;
import java.util.List;

/** Declares the ServiceCIDR controller. */
public final class ServiceCidrs {
  private static final String GROUP = "networking.k8s.io";

  static final Kind<ServiceRange> RANGES =
      Kind.model(
              new ResourceType(GROUP, "v1", "ServiceCIDR", "servicecidrs", false),
              V1Networking.ServiceCIDR.getDefaultInstance())
          .projectedWith(ServiceRange::of);

  /** Each is named for its address. */
  static final Kind<Metadata> ADDRESSES =
      Kind.metadataOnly(new ResourceType(GROUP, "v1", "IPAddress", "ipaddresses", false));

  @Component(dependencies = Term.class)
  interface Wiring {
    RangeReconciler reconciler();
  }

  private ServiceCidrs() {}

  public static Controller<?> controller() {
    return Controller.of("service-cidr-controller", RANGES)
        .account("service-cidrs-controller")
        .queueName("ipaddresses")
        .watches(RANGES, (_, caches) -> beingDeleted(caches))
        .watches(ADDRESSES, (_, caches) -> beingDeleted(caches))
        .folding(Duration.ofMillis(200))
        .may(RANGES, "list", "patch")
        .mayOn(RANGES, "status", "patch")
        .may(ADDRESSES, "list")
        .rivalWrites(RANGES.type(), "", "metadata", "finalizers")
        .runs(term -> DaggerServiceCidrs_Wiring.builder().term(term).build().reconciler());
  }

  private static List<Key> beingDeleted(Caches caches) {
    return caches.of(RANGES).all().stream()
        .map(ServiceRange::metadata)
        .filter(Metadata::isDeleting)
        .map(Metadata::key)
        .toList();
  }
}
