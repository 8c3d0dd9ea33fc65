package dev.ballast.network.service;

import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1Discovery;
import java.util.Comparator;

/**
 * A port of an endpoint.
 *
 * @param name the name of the Service's port, which may be empty
 * @param number the target's number
 * @param appProtocol empty if there is none
 */
public record Port(String name, String protocol, int number, String appProtocol)
    implements Comparable<Port> {
  private static final Comparator<Port> ORDER =
      Comparator.comparing(Port::name)
          .thenComparing(Port::protocol)
          .thenComparingInt(Port::number)
          .thenComparing(Port::appProtocol);

  public static Port of(V1.EndpointPort port) {
    return new Port(port.getName(), port.getProtocol(), port.getPort(), port.getAppProtocol());
  }

  public static Port of(V1Discovery.EndpointPort port) {
    return new Port(port.getName(), port.getProtocol(), port.getPort(), port.getAppProtocol());
  }

  public V1.EndpointPort forEndpoints() {
    var port = V1.EndpointPort.newBuilder().setName(name).setProtocol(protocol).setPort(number);
    return (appProtocol.isEmpty() ? port : port.setAppProtocol(appProtocol)).build();
  }

  public V1Discovery.EndpointPort forSlice() {
    var port =
        V1Discovery.EndpointPort.newBuilder().setName(name).setProtocol(protocol).setPort(number);
    return (appProtocol.isEmpty() ? port : port.setAppProtocol(appProtocol)).build();
  }

  @Override
  public int compareTo(Port other) {
    return ORDER.compare(this, other);
  }
}
