package dev.ballast.network.endpointslice;

import dev.ballast.api.object.Described;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.support.Conditions;
import io.kubernetes.client.custom.Quantity;
import io.kubernetes.client.proto.V1;
import java.util.Map;

/**
 * What endpoints need to know of a node.
 *
 * @param cpu its allocatable CPU, as a quantity; empty if it states none
 * @param counted whether it adds to its zone's capacity: it is ready, and no control plane node
 */
record Site(Metadata metadata, String zone, String cpu, boolean counted) implements Described {
  static final Kind<Site> KIND = Kinds.NODE.projectedWith(Site::of);

  static Site of(Metadata metadata, V1.Node node) {
    Map<String, String> labels = metadata.labels();
    var cpu = node.getStatus().getAllocatableMap().get("cpu");
    return new Site(
        metadata,
        labels.getOrDefault("topology.kubernetes.io/zone", ""),
        cpu == null ? "" : cpu.getString(),
        Conditions.isTrue(node.getStatus().getConditionsList(), "Ready")
            && !labels.containsKey("node-role.kubernetes.io/control-plane")
            && !labels.containsKey("node-role.kubernetes.io/master"));
  }

  /** 0 if it states none. */
  double cores() {
    return cpu.isEmpty() ? 0 : Quantity.fromString(cpu).getNumber().doubleValue();
  }
}
