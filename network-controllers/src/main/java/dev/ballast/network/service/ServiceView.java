package dev.ballast.network.service;

import dev.ballast.api.object.Described;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Selector;
import io.kubernetes.client.proto.IntStr.IntOrString;
import io.kubernetes.client.proto.V1;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What decides a Service's endpoints.
 *
 * @param selector with no requirements if the Service has none
 * @param families its address families, the primary one first
 * @param balancesZones whether its annotations ask for hints by the zones' capacity
 */
public record ServiceView(
    Metadata metadata,
    Selector selector,
    boolean externalName,
    boolean headless,
    boolean publishesNotReady,
    List<String> families,
    List<Target> targets,
    String trafficDistribution,
    boolean balancesZones)
    implements Described {
  public static final Kind<ServiceView> KIND = Kinds.SERVICE.projectedWith(ServiceView::of);

  private static final String HEADLESS = "service.kubernetes.io/headless";
  private static final String TOPOLOGY_MODE = "service.kubernetes.io/topology-mode";
  private static final String OLD_TOPOLOGY_MODE = "service.kubernetes.io/topology-aware-hints";

  /**
   * One of its ports.
   *
   * @param containerPort the name under which each pod declares the number; empty if the Service
   *     gives it
   */
  public record Target(Port port, String containerPort) {
    static Target of(V1.ServicePort port) {
      IntOrString target = port.getTargetPort();
      return new Target(
          new Port(port.getName(), port.getProtocol(), target.getIntVal(), port.getAppProtocol()),
          target.getStrVal());
    }

    /** Empty if the pod has no port of that name and protocol. */
    public Optional<Port> on(Backend pod) {
      if (containerPort.isEmpty()) {
        return Optional.of(port);
      }
      return pod.ports().stream()
          .filter(it -> it.name().equals(containerPort) && it.protocol().equals(port.protocol()))
          .findFirst()
          .map(it -> new Port(port.name(), port.protocol(), it.number(), port.appProtocol()));
    }
  }

  public static ServiceView of(Metadata metadata, V1.Service service) {
    V1.ServiceSpec spec = service.getSpec();
    Map<String, String> annotations = service.getMetadata().getAnnotationsMap();
    String mode =
        annotations.getOrDefault(OLD_TOPOLOGY_MODE, annotations.getOrDefault(TOPOLOGY_MODE, ""));
    return new ServiceView(
        metadata,
        Selector.of(spec.getSelectorMap()),
        spec.getType().equals("ExternalName"),
        spec.getClusterIP().equals("None") || spec.getClusterIP().isEmpty(),
        spec.getPublishNotReadyAddresses(),
        spec.getIpFamiliesList().stream().map(String::intern).toList(),
        spec.getPortsList().stream()
            .map(Target::of)
            .sorted(Comparator.comparing(Target::port))
            .toList(),
        spec.getTrafficDistribution(),
        mode.equals("Auto") || mode.equals("auto"));
  }

  public boolean hasSelector() {
    return !selector.requirements().isEmpty();
  }

  /** Whether its endpoints come from pods. Any other Service is left alone. */
  public boolean followsPods() {
    return hasSelector() && !externalName;
  }

  /** Its ports as this pod serves them, in order. */
  public List<Port> portsOn(Backend pod) {
    List<Port> ports = new ArrayList<>(targets.size());
    targets.forEach(target -> target.on(pod).ifPresent(ports::add));
    return ports;
  }

  /** The labels of its slices and Endpoints, apart from those that name their controller. */
  public Map<String, String> labelsWith(Map<String, String> own) {
    Map<String, String> labels = new HashMap<>(metadata.labels());
    labels.remove(HEADLESS);
    if (headless) {
      labels.put(HEADLESS, "");
    }
    labels.putAll(own);
    return labels;
  }
}
