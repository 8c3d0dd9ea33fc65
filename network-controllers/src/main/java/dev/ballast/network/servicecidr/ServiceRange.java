package dev.ballast.network.servicecidr;

import dev.ballast.api.object.Described;
import dev.ballast.api.object.Metadata;
import dev.ballast.support.Conditions;
import dev.ballast.support.net.Cidr;
import io.kubernetes.client.proto.V1Networking;
import java.util.List;

/**
 * A ServiceCIDR.
 *
 * @param ready its Ready condition, with empty fields if it has none
 */
record ServiceRange(Metadata metadata, List<Cidr> cidrs, Readiness ready) implements Described {
  static final String FINALIZER = "networking.k8s.io/service-cidr-finalizer";

  /** A Ready condition. The words are the stock manager's, which would rewrite any others. */
  record Readiness(String status, String reason, String message) {
    static final Readiness READY =
        new Readiness(Conditions.TRUE, "", "Kubernetes Service CIDR is ready");
    static final Readiness HELD =
        new Readiness(
            Conditions.FALSE,
            "Terminating",
            "There are still IPAddresses referencing the ServiceCIDR, please remove them or create"
                + " a new ServiceCIDR");
  }

  static ServiceRange of(Metadata metadata, V1Networking.ServiceCIDR range) {
    return new ServiceRange(
        metadata,
        range.getSpec().getCidrsList().stream().map(Cidr::parse).toList(),
        Conditions.find(range.getStatus().getConditionsList(), "Ready")
            .map(it -> new Readiness(it.getStatus(), it.getReason(), it.getMessage()))
            .orElse(new Readiness("", "", "")));
  }

  boolean isProtected() {
    return metadata.finalizers().contains(FINALIZER);
  }

  /** The Services' addresses that no other range covers. One that is being deleted is no cover. */
  List<Metadata> heldBy(List<Metadata> addresses, List<ServiceRange> all) {
    List<ServiceRange> others =
        all.stream()
            .filter(it -> !it.metadata.isDeleting() && !it.metadata.uid().equals(metadata.uid()))
            .toList();
    return addresses.stream()
        .filter(it ->
            "ipallocator.k8s.io".equals(it.labels().get("ipaddress.kubernetes.io/managed-by")))
        .filter(it -> {
          Cidr address = Cidr.ofAddress(it.name());
          return covers(address) && others.stream().noneMatch(other -> other.covers(address));
        })
        .toList();
  }

  /** No Service can have a range's first address, or an IPv4 range's last. */
  private boolean covers(Cidr address) {
    return cidrs.stream()
        .anyMatch(cidr ->
            cidr.overlaps(address)
                && !cidr.first().equals(address.first())
                && (cidr.isIpv6() || !cidr.last().equals(address.first())));
  }
}
