package dev.ballast.storage.binder;

import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Reader;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.storage.shared.Notice;
import dev.ballast.storage.shared.Notices;
import io.kubernetes.client.proto.V1.PersistentVolume;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import java.util.Optional;
import javax.inject.Inject;

/** Carries out a claim's next step. */
final class ClaimReconciler implements Reconciler<PersistentVolumeClaim> {
  private static final String LOST = "Lost";

  private final ClaimChooser chooser;
  private final FreeVolumes free;
  private final Cache<PersistentVolume> volumes;
  private final Reader reader;
  private final BindingWriter writer;
  private final Notices<PersistentVolumeClaim> notices;
  private final BinderMetrics metrics;

  @Inject
  ClaimReconciler(
      ClaimChooser chooser,
      FreeVolumes free,
      Caches caches,
      Reader reader,
      BindingWriter writer,
      Notices<PersistentVolumeClaim> notices,
      BinderMetrics metrics) {
    this.chooser = chooser;
    this.free = free;
    this.volumes = caches.of(Kinds.VOLUME);
    this.reader = reader;
    this.writer = writer;
    this.notices = notices;
    this.metrics = metrics;
  }

  @Override
  public Result reconcile(PersistentVolumeClaim claim) {
    Key key = Kinds.CLAIM.metadata(claim).key();
    try {
      return notices.reportingFailure(
          claim,
          ClaimRules.FAILED_BINDING,
          () -> advance(key, writer.update(Kinds.CLAIM, claim, BindingEdits.migrated(claim))));
    } catch (ApiException e) {
      // A write that may have landed keeps its volume. A refused one must not keep it from others.
      if (!e.isTransient() && !e.isConflict()) {
        free.release(key);
      }
      throw e;
    }
  }

  @Override
  public void forget(Key key) {
    free.release(key);
  }

  private Result advance(Key key, PersistentVolumeClaim claim) {
    return switch (chooser.next(key, claim)) {
      case ClaimStep.Bind(Offer volume) -> bind(key, claim, volume);
      case ClaimStep.Lose(Notice why) -> lose(claim, why);
      case ClaimStep.SetClass(String name) -> setClass(claim, name);
      case ClaimStep.Wait(Notice why) -> {
        writer.setUnbound(claim, BindingEdits.PENDING);
        yield notices.tell(claim, why);
      }
      case ClaimStep.Order order -> {
        writer.update(Kinds.CLAIM, claim, BindingEdits.orderedFrom(claim, order.provisioner()));
        yield notices.tell(claim, order.notice());
      }
    };
  }

  private Result bind(Key key, PersistentVolumeClaim claim, Offer offer) {
    Optional<PersistentVolume> volume =
        volumes
            .get(offer.metadata().key())
            .filter(it -> it.getMetadata().getResourceVersion().equals(offer.metadata().version()));
    if (volume.isEmpty()) {
      return Result.retry();
    }
    // An administrator may have cleared the claimRef because the claim is gone. To put it back
    // would release the volume again.
    if (offer.claim() == null && Annotations.isBindCompleted(claim) && !stillExists(key, claim)) {
      return Result.done();
    }
    writer.bind(claim, volume.get());
    free.release(key);
    return Result.done();
  }

  private boolean stillExists(Key key, PersistentVolumeClaim claim) {
    return reader
        .get(Kinds.CLAIM, key)
        .filter(fresh -> fresh.getMetadata().getUid().equals(claim.getMetadata().getUid()))
        .isPresent();
  }

  private Result lose(PersistentVolumeClaim claim, Notice why) {
    if (claim.getStatus().getPhase().equals(LOST)) {
      return Result.done();
    }
    String name = claim.getSpec().getVolumeName();
    if (!name.isEmpty()
        && ClaimRules.withVolume(claim, reader.get(Offer.KIND, Key.of(name)))
            instanceof ClaimStep.Bind) {
      return Result.retry();
    }
    writer.setUnbound(claim, LOST);
    notices.tell(claim, why);
    return Result.done();
  }

  private Result setClass(PersistentVolumeClaim claim, String name) {
    PersistentVolumeClaim.Builder next = claim.toBuilder();
    next.getSpecBuilder().setStorageClassName(name);
    metrics.countDefaulting(() -> writer.update(Kinds.CLAIM, claim, next.build()));
    return Result.done();
  }
}
