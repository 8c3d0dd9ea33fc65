package dev.ballast.storage.binder;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Change;
import dev.ballast.api.cache.Index;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.storage.shared.StoragePod;
import io.kubernetes.client.proto.V1.PersistentVolume;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import java.util.List;
import java.util.stream.Stream;
import javax.inject.Inject;

/** Wakes the claims and volumes that a change concerns, so that none has to be swept. */
final class BinderTriggers {
  private static final String ANY = "";
  private static final Index<PersistentVolumeClaim> SEEKING =
      claim -> ClaimRules.isSeeking(claim) ? List.of(ANY) : List.of();
  private static final Index<PersistentVolumeClaim> BY_VOLUME =
      claim -> List.of(claim.getSpec().getVolumeName());
  private static final Index<PersistentVolume> BY_CLAIM =
      volume -> Offer.claimOf(volume).map(Key::toString).stream().toList();

  private final Caches caches;
  private final Cache<PersistentVolumeClaim> claims;
  private final WorkQueue claimQueue;
  private final FreeVolumes free;

  @Inject
  BinderTriggers(Caches caches, WorkQueue claimQueue, FreeVolumes free) {
    this.caches = caches;
    this.claims = caches.of(Kinds.CLAIM);
    this.claimQueue = claimQueue;
    this.free = free;
  }

  void start(WorkQueue volumeQueue) {
    Cache<PersistentVolume> volumes = caches.of(Kinds.VOLUME);
    claims.onChange(change ->
        volumes
            .by(BY_CLAIM, Kinds.CLAIM.metadata(change.latest()).key().toString())
            .forEach(volume -> volumeQueue.add(Key.of(volume.getMetadata().getName()))));
    caches.of(Offer.KIND).onChange(this::volumeChanged);
    caches.of(Kinds.STORAGE_CLASS).onChange(_ -> claims.by(SEEKING, ANY).forEach(this::wake));
    caches.of(StoragePod.KIND).onChange(this::podChanged);
  }

  private void volumeChanged(Change<Offer> change) {
    claims.by(BY_VOLUME, change.latest().name()).forEach(this::wake);
    change.states().stream()
        .flatMap(volume -> Stream.ofNullable(volume.claim()))
        .forEach(claimQueue::add);
    if (change.after() != null) {
      free.offer(change.after());
    }
  }

  private void podChanged(Change<StoragePod> change) {
    if (change.latest().node().isEmpty()) {
      change.latest().claimKeys().stream()
          .flatMap(key -> claims.get(key).stream())
          .filter(ClaimRules::isSeeking)
          .forEach(this::wake);
    }
  }

  private void wake(PersistentVolumeClaim claim) {
    claimQueue.add(Kinds.CLAIM.metadata(claim).key());
  }
}
