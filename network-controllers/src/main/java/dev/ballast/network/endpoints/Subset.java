package dev.ballast.network.endpoints;

import dev.ballast.network.service.Port;
import io.kubernetes.client.proto.V1;
import java.util.List;

/** Ports, and the addresses that have them. Each list is in order, so equal subsets are equal. */
record Subset(List<Port> ports, List<Address> ready, List<Address> notReady) {
  static Subset of(V1.EndpointSubset subset) {
    return new Subset(
        portsOf(subset),
        subset.getAddressesList().stream().map(Address::of).sorted().toList(),
        subset.getNotReadyAddressesList().stream().map(Address::of).sorted().toList());
  }

  static List<Port> portsOf(V1.EndpointSubset subset) {
    return subset.getPortsList().stream().map(Port::of).sorted().toList();
  }

  /** Ports keep the order that they have in {@code found}, which the stock manager compares. */
  V1.EndpointSubset toModel(String namespace, List<V1.EndpointSubset> found) {
    V1.EndpointSubset.Builder subset =
        found.stream()
            .filter(it -> portsOf(it).equals(ports))
            .findFirst()
            .map(it -> it.toBuilder().clearAddresses().clearNotReadyAddresses())
            .orElseGet(() ->
                V1.EndpointSubset.newBuilder()
                    .addAllPorts(ports.stream().map(Port::forEndpoints).toList()));
    ready.forEach(address -> subset.addAddresses(address.toModel(namespace)));
    notReady.forEach(address -> subset.addNotReadyAddresses(address.toModel(namespace)));
    return subset.build();
  }
}
