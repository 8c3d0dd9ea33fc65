package dev.ballast.storage.binder;

import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.Reader;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.storage.shared.Notice;
import dev.ballast.storage.shared.Notices;
import io.kubernetes.client.proto.V1.PersistentVolume;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import java.util.Optional;
import javax.inject.Inject;

/** Keeps a volume's phase true to its claim. */
final class VolumeReconciler implements Reconciler<PersistentVolume> {
  private final Cache<PersistentVolumeClaim> claims;
  private final Reader reader;
  private final BindingWriter writer;
  private final Notices<PersistentVolume> notices;
  private final Notices<PersistentVolumeClaim> claimNotices;

  @Inject
  VolumeReconciler(
      Caches caches,
      Reader reader,
      BindingWriter writer,
      Notices<PersistentVolume> notices,
      Notices<PersistentVolumeClaim> claimNotices) {
    this.claims = caches.of(Kinds.CLAIM);
    this.reader = reader;
    this.writer = writer;
    this.notices = notices;
    this.claimNotices = claimNotices;
  }

  @Override
  public Result reconcile(PersistentVolume volume) {
    return notices.reportingFailure(
        volume,
        "VolumeFailedUpdate",
        () -> advance(writer.update(Kinds.VOLUME, volume, BindingEdits.migrated(volume))));
  }

  private Result advance(PersistentVolume volume) {
    Optional<Key> key = Offer.claimOf(volume).filter(VolumeReconciler::isWhole);
    Optional<PersistentVolumeClaim> claim = key.flatMap(claims::get);
    VolumeRules.Step step = VolumeRules.next(volume, claim);
    boolean unconfirmed = step == VolumeRules.Step.RELEASE && !VolumeRules.isReleased(volume);
    if (unconfirmed) {
      // Released tells a provisioner to erase the disk, and a volume can arrive before its claim.
      claim = key.flatMap(it -> reader.get(Kinds.CLAIM, it));
      step = VolumeRules.next(volume, claim);
    }
    switch (step) {
      case MAKE_AVAILABLE -> writer.setPhase(volume, "Available", "");
      case MARK_BOUND -> writer.setPhase(volume, BindingEdits.BOUND, "");
      case UNBIND -> writer.update(Kinds.VOLUME, volume, BindingEdits.withoutClaim(volume));
      case AWAIT_CLAIM -> claim.ifPresent(it -> checkVolumeMode(volume, it));
      case RELEASE -> release(volume);
    }
    // If the watch never shows such a claim, nothing else would tell of its end.
    return unconfirmed && step != VolumeRules.Step.RELEASE ? Result.retry() : Result.done();
  }

  /** The server does not check a {@code claimRef}, and no claim has half a name. */
  private static boolean isWhole(Key claim) {
    return !claim.namespace().isEmpty() && !claim.name().isEmpty();
  }

  private void checkVolumeMode(PersistentVolume volume, PersistentVolumeClaim claim) {
    if (!volume.getSpec().getVolumeMode().equals(claim.getSpec().getVolumeMode())) {
      var notice =
          Notice.warning(
              "VolumeMismatch",
              "Volume %s is reserved for claim %s, but their volumeMode differs"
                  .formatted(volume.getMetadata().getName(), claim.getMetadata().getName()));
      notices.tell(volume, notice);
      claimNotices.tell(claim, notice);
    }
  }

  private void release(PersistentVolume volume) {
    if (volume.getStatus().getPhase().equals(VolumeRules.FAILED)) {
      return;
    }
    PersistentVolume released = writer.setPhase(volume, VolumeRules.RELEASED, "");
    VolumeRules.reclaimFailure(released)
        .ifPresent(why -> {
          writer.setPhase(released, VolumeRules.FAILED, why.message());
          notices.tell(released, why);
        });
  }
}
