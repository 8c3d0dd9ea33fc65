package dev.ballast.network.mirroring;

import dev.ballast.api.object.Metadata;
import dev.ballast.network.service.EndpointsKind;
import dev.ballast.network.service.Port;
import dev.ballast.network.service.TriggerTime;
import dev.ballast.network.slices.Group;
import dev.ballast.network.slices.Slice;
import dev.ballast.network.slices.SliceTemplate;
import dev.ballast.support.net.IpAddresses;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1Discovery.Endpoint;
import io.kubernetes.client.proto.V1Discovery.EndpointConditions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What the slices of one hand-written Endpoints object should hold.
 *
 * @param skipped how many addresses there was no room for
 */
record Mirror(SliceTemplate template, Map<Group, List<Endpoint>> byGroup, int skipped) {
  private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

  private record Member(V1.EndpointAddress address, boolean ready) {
    String identity() {
      return address.getIp() + " " + address.getTargetRef().getUid();
    }
  }

  /** {@code limit} is the most addresses of one subset. */
  static Mirror of(V1.Endpoints source, int limit) {
    Map<Group, List<Endpoint>> byGroup = new LinkedHashMap<>();
    int skipped = 0;
    for (var subset : repacked(source).entrySet()) {
      List<Port> ports = List.copyOf(subset.getValue());
      skipped += Math.max(0, subset.getKey().size() - limit);
      subset.getKey().stream()
          .sorted(Comparator.comparing(member -> !member.ready()))
          .limit(limit)
          .forEach(member ->
              byGroup
                  .computeIfAbsent(
                      new Group(IpAddresses.family(member.address().getIp()), ports),
                      _ -> new ArrayList<>())
                  .add(endpoint(member)));
    }
    return new Mirror(template(source), byGroup, skipped);
  }

  /**
   * The ports of each distinct list of addresses, however the author cut them into subsets. The
   * stock manager does the same, so both make the same slices. Not ready outranks ready.
   */
  private static Map<List<Member>, List<Port>> repacked(V1.Endpoints source) {
    Map<Port, Map<String, Member>> byPort = new TreeMap<>();
    Map<String, Member> portless = new TreeMap<>();
    for (V1.EndpointSubset subset : source.getSubsetsList()) {
      for (V1.EndpointPort port : subset.getPortsList()) {
        enter(subset, byPort.computeIfAbsent(Port.of(port), _ -> new TreeMap<>()));
      }
      if (subset.getPortsCount() == 0) {
        enter(subset, portless);
      }
    }
    Map<List<Member>, List<Port>> subsets = new LinkedHashMap<>();
    byPort.forEach((port, members) ->
        subsets.computeIfAbsent(List.copyOf(members.values()), _ -> new ArrayList<>()).add(port));
    subsets.putIfAbsent(List.copyOf(portless.values()), List.of());
    return subsets;
  }

  private static void enter(V1.EndpointSubset subset, Map<String, Member> members) {
    Stream.concat(
            subset.getAddressesList().stream().map(it -> new Member(it, true)),
            subset.getNotReadyAddressesList().stream().map(it -> new Member(it, false)))
        .forEach(member ->
            members.merge(
                member.identity(),
                member,
                (first, next) -> new Member(first.address(), first.ready() && next.ready())));
  }

  private static Endpoint endpoint(Member member) {
    V1.EndpointAddress address = member.address();
    Endpoint.Builder endpoint =
        Endpoint.newBuilder()
            .addAddresses(IpAddresses.canonical(address.getIp()))
            .setConditions(EndpointConditions.newBuilder().setReady(member.ready()));
    if (!address.getHostname().isEmpty()) {
      endpoint.setHostname(address.getHostname());
    }
    if (address.hasNodeName()) {
      endpoint.setNodeName(address.getNodeName());
    }
    if (address.hasTargetRef()) {
      endpoint.setTargetRef(address.getTargetRef());
    }
    return endpoint.build();
  }

  private static SliceTemplate template(V1.Endpoints source) {
    Metadata owner = Metadata.of(source.getMetadata());
    Map<String, String> labels = new HashMap<>(owner.labels());
    labels.putAll(Map.of(Slice.SERVICE_NAME, owner.name(), Slice.MANAGED_BY, Mirroring.MANAGER));
    Map<String, String> annotations = new HashMap<>(source.getMetadata().getAnnotationsMap());
    annotations.keySet().removeAll(Set.of(TriggerTime.ANNOTATION, LAST_APPLIED));
    return new SliceTemplate(
        EndpointsKind.TYPE, owner, labels, annotations, List.of(), SliceTemplate.HIGHEST_LIMIT);
  }
}
