package dev.ballast.policy.quota;

import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import io.kubernetes.client.proto.Resource;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1Resource;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What Services, volume claims and device claims cost a quota. */
final class Charges {
  static final Kind<Charge> SERVICES = Kinds.SERVICE.projectedWith(Charges::ofService);
  static final Kind<Charge> VOLUME_CLAIMS = Kinds.CLAIM.projectedWith(Charges::ofVolumeClaim);
  static final Kind<Charge> DEVICE_CLAIMS =
      Kind.model(
              new ResourceType("resource.k8s.io", "v1", "ResourceClaim", "resourceclaims", true),
              V1Resource.ResourceClaim.getDefaultInstance())
          .projectedWith(Charges::ofDeviceClaim);

  static final String OF_STORAGE_CLASS = ".storageclass.storage.k8s.io/";
  static final String OF_DEVICE_CLASS = ".deviceclass.resource.k8s.io/devices";

  /** The most devices that one claim can be given. */
  private static final int ALL_DEVICES = 32;

  private Charges() {}

  static Charge ofService(Metadata metadata, V1.Service service) {
    V1.ServiceSpec spec = service.getSpec();
    boolean balanced = spec.getType().equals("LoadBalancer");
    boolean optedOut =
        spec.hasAllocateLoadBalancerNodePorts() && !spec.getAllocateLoadBalancerNodePorts();
    long nodePorts =
        balanced || spec.getType().equals("NodePort")
            ? spec.getPortsList().stream()
                .filter(port -> !(balanced && optedOut) || port.getNodePort() != 0)
                .count()
            : 0;
    var amounts =
        Map.of(
            "services.loadbalancers",
            Amount.of(balanced ? 1 : 0),
            "services.nodeports",
            Amount.of(nodePorts));
    return Charge.of(metadata, amounts, Map.of(), null);
  }

  static Charge ofVolumeClaim(Metadata metadata, V1.PersistentVolumeClaim claim) {
    V1.PersistentVolumeClaimSpec spec = claim.getSpec();
    V1.PersistentVolumeClaimStatus status = claim.getStatus();
    Amount size =
        storage(spec.getResources().getRequestsMap())
            .max(storage(status.getAllocatedResourcesMap()))
            .roundedUp();
    String prefix =
        claim
                .getMetadata()
                .getAnnotationsOrDefault(
                    "volume.beta.kubernetes.io/storage-class", spec.getStorageClassName())
            + OF_STORAGE_CLASS;
    Set<String> attributesClasses =
        Stream.of(
                spec.getVolumeAttributesClassName(),
                status.getCurrentVolumeAttributesClassName(),
                status.getModifyVolumeStatus().getTargetVolumeAttributesClassName())
            .filter(name -> !name.isEmpty())
            .collect(Collectors.toUnmodifiableSet());
    return Charge.of(
        metadata,
        Map.of(
            "requests.storage",
            size,
            prefix + "requests.storage",
            size,
            prefix + "persistentvolumeclaims",
            Amount.ONE),
        Map.of("VolumeAttributesClass", attributesClasses),
        null);
  }

  private static Amount storage(Map<String, Resource.Quantity> resources) {
    return Amount.of(resources).getOrDefault("storage", Amount.ZERO);
  }

  static Charge ofDeviceClaim(Metadata metadata, V1Resource.ResourceClaim claim) {
    Map<String, Amount> amounts = new HashMap<>();
    for (V1Resource.DeviceRequest request : claim.getSpec().getDevices().getRequestsList()) {
      // Only one of the alternatives is granted, but it may be any.
      Map<String, Amount> worst = new HashMap<>();
      if (request.hasExactly()) {
        var exact = request.getExactly();
        worst.put(exact.getDeviceClassName(), devices(exact.getAllocationMode(), exact.getCount()));
      }
      request
          .getFirstAvailableList()
          .forEach(it ->
              worst.merge(
                  it.getDeviceClassName(),
                  devices(it.getAllocationMode(), it.getCount()),
                  Amount::max));
      worst.forEach((name, count) -> amounts.merge(name + OF_DEVICE_CLASS, count, Amount::plus));
    }
    return Charge.of(metadata, amounts, Map.of(), null);
  }

  private static Amount devices(String mode, long count) {
    return Amount.of(mode.equals("All") ? ALL_DEVICES : count);
  }
}
