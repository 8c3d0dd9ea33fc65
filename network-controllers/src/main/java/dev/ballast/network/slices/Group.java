package dev.ballast.network.slices;

import dev.ballast.network.service.Port;
import io.kubernetes.client.proto.V1Discovery.EndpointSlice;
import java.util.List;

/**
 * What all endpoints of one slice have in common.
 *
 * @param family the slice's {@code addressType}
 * @param ports in order
 */
public record Group(String family, List<Port> ports) {
  static Group of(EndpointSlice slice) {
    return new Group(
        slice.getAddressType(), slice.getPortsList().stream().map(Port::of).sorted().toList());
  }
}
