package dev.ballast.storage.binder;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.storage.disk.MigratedPlugin;
import dev.ballast.storage.shared.Finalizer;
import dev.ballast.storage.shared.Sizes;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.Resource;
import io.kubernetes.client.proto.V1.ObjectReference;
import io.kubernetes.client.proto.V1.PersistentVolume;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import io.kubernetes.client.proto.V1.PersistentVolumeSpec;
import java.util.Optional;

/** The edits that make and unmake a binding. Each changes nothing if it has been made already. */
final class BindingEdits {
  static final String BOUND = "Bound";
  static final String PENDING = "Pending";
  private static final Finalizer IN_TREE_DELETION = new Finalizer("kubernetes.io/pv-controller");

  private BindingEdits() {}

  /** The first write of a binding, and its lock. */
  static PersistentVolume withClaimRef(PersistentVolume volume, PersistentVolumeClaim claim) {
    ObjectMeta meta = claim.getMetadata();
    boolean named =
        Offer.claimOf(volume).equals(Optional.of(new Key(meta.getNamespace(), meta.getName())));
    if (named && volume.getSpec().getClaimRef().getUid().equals(meta.getUid())) {
      return volume;
    }
    PersistentVolume.Builder next = volume.toBuilder();
    next.getSpecBuilder()
        .setClaimRef(
            ObjectReference.newBuilder()
                .setKind(Kinds.CLAIM.type().kind())
                .setApiVersion(Kinds.CLAIM.type().apiVersion())
                .setNamespace(meta.getNamespace())
                .setName(meta.getName())
                .setUid(meta.getUid())
                .setResourceVersion(meta.getResourceVersion()));
    if (!named) {
      next.getMetadataBuilder().putAnnotations(Annotations.BOUND_BY_CONTROLLER, "yes");
    }
    return next.build();
  }

  /** The second write, among others. */
  static PersistentVolume inPhase(PersistentVolume volume, String phase, String message) {
    return volume.getStatus().getPhase().equals(phase)
        ? volume
        : volume.toBuilder()
            .setStatus(volume.getStatus().toBuilder().setPhase(phase).setMessage(message))
            .build();
  }

  /** The third write. */
  static PersistentVolumeClaim withVolumeName(PersistentVolumeClaim claim, String volume) {
    PersistentVolumeClaim.Builder next = claim.toBuilder();
    if (!claim.getSpec().getVolumeName().equals(volume)) {
      next.getSpecBuilder().setVolumeName(volume);
      next.getMetadataBuilder().putAnnotations(Annotations.BOUND_BY_CONTROLLER, "yes");
    }
    if (!Annotations.isBindCompleted(claim)) {
      next.getMetadataBuilder().putAnnotations(Annotations.BIND_COMPLETED, "yes");
    }
    return next.build();
  }

  /** The fourth write. Once a claim is Bound, its capacity and attributes are the resizer's. */
  static PersistentVolumeClaim bound(PersistentVolumeClaim claim, PersistentVolume volume) {
    PersistentVolumeSpec spec = volume.getSpec();
    String phase = claim.getStatus().getPhase();
    var status =
        claim.getStatus().toBuilder()
            .setPhase(BOUND)
            .clearAccessModes()
            .addAllAccessModes(spec.getAccessModesList());
    if (!phase.equals(BOUND)) {
      status.putAllCapacity(spec.getCapacityMap());
      String before =
          volume.getMetadata().getAnnotationsOrDefault(Annotations.PRE_RESIZE_CAPACITY, "");
      if (Sizes.isQuantity(before)) {
        status.putCapacity(Sizes.STORAGE, Resource.Quantity.newBuilder().setString(before).build());
      }
    }
    if (phase.equals(PENDING) && spec.hasVolumeAttributesClassName()) {
      status.setCurrentVolumeAttributesClassName(spec.getVolumeAttributesClassName());
    }
    return claim.toBuilder().setStatus(status).build();
  }

  /** A claim that is Pending or Lost. */
  static PersistentVolumeClaim unbound(PersistentVolumeClaim claim, String phase) {
    return claim.toBuilder()
        .setStatus(
            claim.getStatus().toBuilder()
                .setPhase(phase)
                .clearAccessModes()
                .clearCapacity()
                .clearCurrentVolumeAttributesClassName())
        .build();
  }

  /** Takes back the first write. A reservation that a user made stays. */
  static PersistentVolume withoutClaim(PersistentVolume volume) {
    PersistentVolume.Builder next = volume.toBuilder();
    if (volume.getMetadata().containsAnnotations(Annotations.BOUND_BY_CONTROLLER)) {
      next.getSpecBuilder().clearClaimRef();
      next.getMetadataBuilder().removeAnnotations(Annotations.BOUND_BY_CONTROLLER);
    } else {
      next.getSpecBuilder().getClaimRefBuilder().clearUid();
    }
    return next.build();
  }

  /** Orders a volume. Provisioners read one spelling or the other, by their age. */
  static PersistentVolumeClaim orderedFrom(PersistentVolumeClaim claim, String provisioner) {
    ObjectMeta meta = claim.getMetadata();
    return meta.getAnnotationsOrDefault(Annotations.PROVISIONER, "").equals(provisioner)
        ? claim
        : migrated(
            claim.toBuilder()
                .setMetadata(
                    meta.toBuilder()
                        .putAnnotations(Annotations.PROVISIONER, provisioner)
                        .putAnnotations(Annotations.BETA_PROVISIONER, provisioner))
                .build());
  }

  /** Hands a claim that was ordered from an in-tree plugin to that plugin's CSI driver. */
  static PersistentVolumeClaim migrated(PersistentVolumeClaim claim) {
    ObjectMeta meta = claim.getMetadata();
    String provisioner =
        meta.getAnnotationsOrDefault(
            Annotations.PROVISIONER,
            meta.getAnnotationsOrDefault(Annotations.BETA_PROVISIONER, ""));
    return claim.toBuilder().setMetadata(migrated(meta, provisioner)).build();
  }

  /** The same for a volume, which also loses a finalizer that its plugin will never remove. */
  static PersistentVolume migrated(PersistentVolume volume) {
    String provisioner =
        volume.getMetadata().getAnnotationsOrDefault(Annotations.PROVISIONED_BY, "");
    ObjectMeta meta = migrated(volume.getMetadata(), provisioner);
    boolean kept =
        provisioner.startsWith(Annotations.IN_TREE)
            && !volume.getSpec().getPersistentVolumeReclaimPolicy().equals("Delete");
    if (kept || MigratedPlugin.named(provisioner).isPresent()) {
      meta = IN_TREE_DELETION.removedFrom(meta);
    }
    return volume.toBuilder().setMetadata(meta).build();
  }

  private static ObjectMeta migrated(ObjectMeta meta, String provisioner) {
    if (provisioner.isEmpty()) {
      return meta;
    }
    return MigratedPlugin.named(provisioner)
        .map(plugin -> meta.toBuilder().putAnnotations(Annotations.MIGRATED_TO, plugin.driver()))
        .orElseGet(() -> meta.toBuilder().removeAnnotations(Annotations.MIGRATED_TO))
        .build();
  }
}
