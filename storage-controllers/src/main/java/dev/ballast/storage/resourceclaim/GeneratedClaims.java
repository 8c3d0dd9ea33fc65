package dev.ballast.storage.resourceclaim;

import dev.ballast.api.object.Metadata;
import dev.ballast.storage.shared.PodClaimMetadata;
import dev.ballast.storage.shared.StoragePod;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1Resource.ResourceClaim;
import io.kubernetes.client.proto.V1Resource.ResourceClaimSpec;
import io.kubernetes.client.proto.V1Resource.ResourceClaimTemplate;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What a ResourceClaim that is made for one of a pod's entries looks like. */
final class GeneratedClaims {
  private static final String ENTRY = "resource.kubernetes.io/pod-claim-name";
  private static final int LONGEST_PREFIX = 57;

  private GeneratedClaims() {}

  static ResourceClaim of(ResourceClaimTemplate template, Metadata pod, String entry) {
    return ResourceClaim.newBuilder()
        .setMetadata(
            PodClaimMetadata.from(template.getSpec().getMetadata(), pod)
                .setGenerateName(prefix(pod.name(), entry))
                .putAnnotations(ENTRY, entry))
        .setSpec(template.getSpec().getSpec())
        .build();
  }

  /** A long name is cut in both parts, where the server would cut off the entry. */
  static String prefix(String pod, String entry) {
    String whole = pod + "-" + entry + "-";
    if (whole.length() <= LONGEST_PREFIX) {
      return whole;
    }
    // A name may neither begin with a dash, nor have one after a dot.
    String head =
        pod.substring(0, Math.max(1, pod.length() * LONGEST_PREFIX / whole.length()))
            .replaceFirst("\\.$", "");
    return head + "-" + entry.substring(0, entry.length() * LONGEST_PREFIX / whole.length());
  }

  /**
   * The claim that an entry has among those that its pod owns: the recorded one, else the oldest.
   */
  static Optional<String> existing(StoragePod.Device device, List<ResourceClaim> owned) {
    List<ObjectMeta> all = owned.stream().map(ResourceClaim::getMetadata).toList();
    return all.stream()
        .filter(meta -> meta.getName().equals(device.claim()))
        .findAny()
        .or(() ->
            all.stream()
                .filter(meta -> meta.getAnnotationsOrDefault(ENTRY, "").equals(device.entry()))
                .min(
                    Comparator.comparingLong(
                            (ObjectMeta meta) -> meta.getCreationTimestamp().getSeconds())
                        .thenComparing(ObjectMeta::getName)))
        .map(ObjectMeta::getName);
  }

  static boolean asksForAdminAccess(ResourceClaimSpec spec) {
    return spec.getDevices().getRequestsList().stream()
        .anyMatch(request -> request.getExactly().getAdminAccess());
  }
}
