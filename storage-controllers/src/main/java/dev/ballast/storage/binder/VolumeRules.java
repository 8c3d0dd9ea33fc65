package dev.ballast.storage.binder;

import dev.ballast.storage.shared.Notice;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1.PersistentVolume;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import io.kubernetes.client.proto.V1.PersistentVolumeSource;
import java.util.Optional;

/** Decides a volume's next step. */
final class VolumeRules {
  static final String RELEASED = "Released";
  static final String FAILED = "Failed";

  /** Where a volume stands with the claim in its {@code claimRef}. */
  enum Step {
    /** It belongs to no claim, though it may be reserved for a name. */
    MAKE_AVAILABLE,
    /** Its claim's binding is under way. */
    AWAIT_CLAIM,
    /** It and its claim name each other. */
    MARK_BOUND,
    /** Its claim took another volume. */
    UNBIND,
    /** Its claim is gone, or never needed the disk that was made for it. */
    RELEASE
  }

  private VolumeRules() {}

  /** Given whichever claim now has the name in its {@code claimRef}. */
  static Step next(PersistentVolume volume, Optional<PersistentVolumeClaim> namesake) {
    String uid = volume.getSpec().getClaimRef().getUid();
    if (uid.isEmpty()) {
      return Step.MAKE_AVAILABLE;
    }
    if (namesake.isEmpty() || !namesake.get().getMetadata().getUid().equals(uid)) {
      return Step.RELEASE;
    }
    String taken = namesake.get().getSpec().getVolumeName();
    if (taken.isEmpty()) {
      return Step.AWAIT_CLAIM;
    }
    if (taken.equals(volume.getMetadata().getName())) {
      return Annotations.isBindCompleted(namesake.get()) ? Step.MARK_BOUND : Step.AWAIT_CLAIM;
    }
    boolean madeForIt =
        volume.getMetadata().containsAnnotations(Annotations.PROVISIONED_BY)
            && volume.getSpec().getPersistentVolumeReclaimPolicy().equals("Delete");
    return madeForIt ? Step.RELEASE : Step.UNBIND;
  }

  static boolean isReleased(PersistentVolume volume) {
    String phase = volume.getStatus().getPhase();
    return phase.equals(RELEASED) || phase.equals(FAILED);
  }

  /** Why nobody can carry out a released volume's reclaim policy; empty if someone can. */
  static Optional<Notice> reclaimFailure(PersistentVolume volume) {
    ObjectMeta meta = volume.getMetadata();
    if (!meta.getAnnotationsOrDefault(Annotations.MIGRATED_TO, "").isEmpty()) {
      return Optional.empty();
    }
    String provisioner = meta.getAnnotationsOrDefault(Annotations.PROVISIONED_BY, "");
    PersistentVolumeSource source = volume.getSpec().getPersistentVolumeSource();
    boolean external =
        source.hasCsi() || (!provisioner.isEmpty() && !provisioner.startsWith(Annotations.IN_TREE));
    return switch (volume.getSpec().getPersistentVolumeReclaimPolicy()) {
      case "Recycle" ->
          Optional.of(
              Notice.warning(
                  "VolumeFailedRecycle",
                  "Ballast does not scrub volumes, so the data is still there. To reuse the volume,"
                      + " erase its files and remove its claimRef"));
      case "Delete" ->
          external
              ? Optional.empty()
              : Optional.of(
                  Notice.warning(
                      "VolumeFailedDelete",
                      (source.hasHostPath()
                              ? "Ballast deletes no host path"
                              : "No provisioner owns this volume")
                          + ", so the data is still there. Erase it by hand, and delete the"
                          + " volume"));
      default -> Optional.empty();
    };
  }
}
