package dev.ballast.storage.binder;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Selector;
import dev.ballast.storage.shared.Sizes;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import java.math.BigDecimal;
import java.util.Set;

/** What a claim asks of a volume. */
record Demand(
    Key claim,
    String uid,
    String storageClass,
    BigDecimal size,
    Set<String> accessModes,
    String volumeMode,
    String attributesClass,
    Selector selector) {

  /** Throws {@link IllegalArgumentException} for a malformed selector. */
  static Demand of(PersistentVolumeClaim claim) {
    ObjectMeta meta = claim.getMetadata();
    V1.PersistentVolumeClaimSpec spec = claim.getSpec();
    return new Demand(
        new Key(meta.getNamespace(), meta.getName()),
        meta.getUid(),
        Annotations.classOf(claim),
        Sizes.requested(claim),
        Set.copyOf(spec.getAccessModesList()),
        spec.getVolumeMode(),
        spec.getVolumeAttributesClassName(),
        spec.getVolumeName().isEmpty() ? Selector.of(spec.getSelector()) : Selector.EVERYTHING);
  }
}
