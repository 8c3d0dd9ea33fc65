package dev.ballast.network.service;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.ballast.api.object.Described;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.support.Conditions;
import dev.ballast.support.net.IpAddresses;
import io.kubernetes.client.proto.V1;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a Service needs to know of a pod.
 *
 * @param ips none once the pod has finished
 * @param readySince when its Ready condition last changed, in seconds of the epoch; 0 if never
 * @param ports the named ports of its containers, and then of its sidecars
 */
public record Backend(
    Metadata metadata,
    String node,
    List<String> ips,
    boolean ready,
    long readySince,
    String hostname,
    String subdomain,
    List<Port> ports)
    implements Described {
  public static final Kind<Backend> KIND = Kinds.WHOLE_POD.projectedWith(Backend::of);

  private static final Interner<List<Port>> PORTS = Interners.newWeakInterner();

  public static Backend of(Metadata metadata, V1.Pod pod) {
    V1.PodSpec spec = pod.getSpec();
    Optional<V1.PodCondition> ready = Conditions.find(pod.getStatus().getConditionsList(), "Ready");
    return new Backend(
        metadata,
        spec.getNodeName().intern(),
        ipsOf(pod.getStatus()),
        ready.filter(it -> it.getStatus().equals(Conditions.TRUE)).isPresent(),
        ready.map(it -> it.getLastTransitionTime().getSeconds()).orElse(0L),
        spec.getHostname(),
        spec.getSubdomain(),
        PORTS.intern(namedPorts(spec)));
  }

  private static List<String> ipsOf(V1.PodStatus status) {
    boolean finished = status.getPhase().equals("Succeeded") || status.getPhase().equals("Failed");
    return finished
        ? List.of()
        : List.copyOf(status.getPodIPsList().stream().map(V1.PodIP::getIp).toList());
  }

  private static List<Port> namedPorts(V1.PodSpec spec) {
    Stream<V1.Container> sidecars =
        spec.getInitContainersList().stream().filter(it -> it.getRestartPolicy().equals("Always"));
    return Stream.concat(spec.getContainersList().stream(), sidecars)
        .flatMap(container -> container.getPortsList().stream())
        .filter(port -> !port.getName().isEmpty())
        .map(port -> new Port(port.getName(), port.getProtocol(), port.getContainerPort(), ""))
        .toList();
  }

  /** Its address of a family, as the kubelet spelt it. */
  public Optional<String> ip(String family) {
    for (String ip : ips) {
      if (IpAddresses.family(ip).equals(family)) {
        return Optional.of(ip);
      }
    }
    return Optional.empty();
  }

  /** The name that DNS gives it under a Service; empty if it has none there. */
  public String hostnameIn(ServiceView service) {
    return subdomain.equals(service.metadata().name()) ? hostname : "";
  }

  /** Whether becoming {@code next} could take traffic away from it, in any Service. */
  boolean mayStopServingAs(@Nullable Backend next) {
    return !ips.isEmpty()
        && (next == null
            || (ready && !next.ready)
            || !ips.equals(next.ips)
            || metadata.isDeleting() != next.metadata.isDeleting()
            || !metadata.labels().equals(next.metadata.labels()));
  }
}
