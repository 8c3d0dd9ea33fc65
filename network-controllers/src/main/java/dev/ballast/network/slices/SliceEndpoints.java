package dev.ballast.network.slices;

import io.kubernetes.client.proto.V1.ObjectReference;
import io.kubernetes.client.proto.V1Discovery.Endpoint;
import io.kubernetes.client.proto.V1Discovery.EndpointConditions;
import io.kubernetes.client.proto.V1Discovery.EndpointHints;
import java.util.List;

/** Compares the endpoints of slices, field by field: the server's copies spell out empty ones. */
public final class SliceEndpoints {
  /** What tells one endpoint from another. Two pods may have one address. */
  public record Identity(List<String> addresses, String hostname, String namespace, String target) {
    public static Identity of(Endpoint endpoint) {
      ObjectReference target = endpoint.getTargetRef();
      return new Identity(
          List.copyOf(endpoint.getAddressesList()),
          endpoint.getHostname(),
          target.getNamespace(),
          target.getName());
    }
  }

  private SliceEndpoints() {}

  /** As kube-proxy takes it: an endpoint that does not say is ready. */
  public static boolean isReady(Endpoint endpoint) {
    return !endpoint.getConditions().hasReady() || endpoint.getConditions().getReady();
  }

  static int countReady(List<Endpoint> endpoints) {
    return (int) endpoints.stream().filter(SliceEndpoints::isReady).count();
  }

  /** Whether two endpoints of one identity differ in nothing that is worth a write. */
  static boolean same(Endpoint one, Endpoint other) {
    return same(one.getConditions(), other.getConditions())
        && one.getNodeName().equals(other.getNodeName())
        && one.getZone().equals(other.getZone())
        && one.getTargetRef().getUid().equals(other.getTargetRef().getUid())
        && one.getTargetRef().getKind().equals(other.getTargetRef().getKind())
        && (!isReady(one) || same(one.getHints(), other.getHints()));
  }

  private static boolean same(EndpointConditions one, EndpointConditions other) {
    return one.hasReady() == other.hasReady()
        && one.getReady() == other.getReady()
        && one.hasServing() == other.hasServing()
        && one.getServing() == other.getServing()
        && one.hasTerminating() == other.hasTerminating()
        && one.getTerminating() == other.getTerminating();
  }

  private static boolean same(EndpointHints one, EndpointHints other) {
    return one.getForZonesList().equals(other.getForZonesList())
        && one.getForNodesList().equals(other.getForNodesList());
  }
}
