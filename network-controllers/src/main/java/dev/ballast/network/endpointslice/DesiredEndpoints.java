package dev.ballast.network.endpointslice;

import dev.ballast.api.object.Metadata;
import dev.ballast.network.service.Backend;
import dev.ballast.network.service.ServiceView;
import dev.ballast.network.slices.Group;
import dev.ballast.network.slices.Slice;
import dev.ballast.network.slices.SliceEndpoints;
import dev.ballast.network.slices.SliceEndpoints.Identity;
import dev.ballast.support.net.IpAddresses;
import io.kubernetes.client.proto.V1.ObjectReference;
import io.kubernetes.client.proto.V1Discovery.Endpoint;
import io.kubernetes.client.proto.V1Discovery.EndpointConditions;
import io.kubernetes.client.proto.V1Discovery.EndpointHints;
import io.kubernetes.client.proto.V1Discovery.ForNode;
import io.kubernetes.client.proto.V1Discovery.ForZone;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The endpoints that some pods should have in a Service's slices.
 *
 * @param homeless the pods that are left out because their node does not exist
 */
record DesiredEndpoints(Map<Group, List<Endpoint>> byGroup, List<Backend> homeless) {
  /**
   * Works them out.
   *
   * @param zones a node's zone; nothing for one that does not exist
   * @param preferSame whether the gate PreferSameTrafficDistribution is on
   */
  static DesiredEndpoints of(
      ServiceView service,
      List<Backend> pods,
      Function<String, Optional<String>> zones,
      boolean preferSame) {
    var desired = new DesiredEndpoints(new LinkedHashMap<>(), new ArrayList<>());
    String distribution = service.balancesZones() ? "" : service.trafficDistribution();
    if (!preferSame && !distribution.equals("PreferClose")) {
      distribution = "";
    }
    for (Backend pod :
        pods.stream().sorted(Comparator.comparing(it -> it.metadata().name())).toList()) {
      Optional<String> zone = zones.apply(pod.node());
      if (zone.isPresent() || service.publishesNotReady()) {
        desired.add(service, pod, describe(service, pod, zone.orElse(""), distribution));
      } else if (!pod.ips().isEmpty()) {
        desired.homeless.add(pod);
      }
    }
    return desired;
  }

  private void add(ServiceView service, Backend pod, Endpoint.Builder endpoint) {
    for (String family : service.families()) {
      pod.ip(family)
          .ifPresent(ip ->
              byGroup
                  .computeIfAbsent(new Group(family, service.portsOn(pod)), _ -> new ArrayList<>())
                  .add(endpoint.clearAddresses().addAddresses(IpAddresses.canonical(ip)).build()));
    }
  }

  private static Endpoint.Builder describe(
      ServiceView service, Backend pod, String zone, String distribution) {
    Metadata metadata = pod.metadata();
    boolean ready = service.publishesNotReady() || (pod.ready() && !metadata.isDeleting());
    Endpoint.Builder endpoint =
        Endpoint.newBuilder()
            .setConditions(
                EndpointConditions.newBuilder()
                    .setReady(ready)
                    .setServing(pod.ready())
                    .setTerminating(metadata.isDeleting()))
            .setTargetRef(
                ObjectReference.newBuilder()
                    .setKind("Pod")
                    .setNamespace(metadata.namespace())
                    .setName(metadata.name())
                    .setUid(metadata.uid()));
    if (!pod.node().isEmpty()) {
      endpoint.setNodeName(pod.node());
    }
    if (!zone.isEmpty()) {
      endpoint.setZone(zone);
    }
    if (!pod.hostnameIn(service).isEmpty()) {
      endpoint.setHostname(pod.hostname());
    }
    if (ready) {
      hint(endpoint, distribution);
    }
    return endpoint;
  }

  private static void hint(Endpoint.Builder endpoint, String distribution) {
    boolean sameNode = distribution.equals("PreferSameNode");
    boolean sameZone =
        sameNode || distribution.equals("PreferSameZone") || distribution.equals("PreferClose");
    if (sameZone && endpoint.hasZone()) {
      endpoint.getHintsBuilder().addForZones(ForZone.newBuilder().setName(endpoint.getZone()));
    }
    if (sameNode && endpoint.hasNodeName()) {
      endpoint.getHintsBuilder().addForNodes(ForNode.newBuilder().setName(endpoint.getNodeName()));
    }
  }

  /**
   * Adds the {@link ZoneHints} of one family, starting from those that the slices have.
   *
   * @return why there are none; empty if there are
   */
  String balance(String family, ZoneShares shares, List<Slice> existing) {
    Map<Identity, String> present = presentHints(family, existing);
    List<List<Endpoint>> groups =
        byGroup.entrySet().stream()
            .filter(it -> it.getKey().family().equals(family))
            .map(Map.Entry::getValue)
            .toList();
    ZoneHints hints =
        ZoneHints.assign(
            shares,
            groups.stream()
                .flatMap(List::stream)
                .filter(SliceEndpoints::isReady)
                .map(it ->
                    new ZoneHints.Member(it.getZone(), present.getOrDefault(Identity.of(it), "")))
                .toList());
    if (hints.obstacle().isEmpty()) {
      Iterator<String> zones = hints.zones().iterator();
      groups.forEach(group ->
          group.replaceAll(it -> SliceEndpoints.isReady(it) ? hinted(it, zones.next()) : it));
    }
    return hints.obstacle();
  }

  private static Map<Identity, String> presentHints(String family, List<Slice> slices) {
    Map<Identity, String> hints = new HashMap<>();
    slices.stream()
        .filter(slice -> slice.group().family().equals(family))
        .flatMap(slice -> slice.open().getEndpointsList().stream())
        .filter(endpoint -> endpoint.getHints().getForZonesCount() > 0)
        .forEach(it -> hints.put(Identity.of(it), it.getHints().getForZones(0).getName()));
    return hints;
  }

  private static Endpoint hinted(Endpoint endpoint, String zone) {
    return endpoint.toBuilder()
        .setHints(EndpointHints.newBuilder().addForZones(ForZone.newBuilder().setName(zone)))
        .build();
  }
}
