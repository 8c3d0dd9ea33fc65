package dev.ballast.storage.binder;

import dev.ballast.api.Flags;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Index;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.storage.shared.Notice;
import dev.ballast.storage.shared.StoragePod;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import io.kubernetes.client.proto.V1Storage.StorageClass;
import java.util.List;
import java.util.Optional;
import javax.inject.Inject;

/** Gathers what {@link ClaimRules} needs from the caches, and finds a seeking claim its volume. */
final class ClaimChooser {
  private static final Index<Offer> BY_CLAIM =
      volume -> volume.claim() == null ? List.of() : List.of(volume.claim().toString());

  private final Cache<Offer> volumes;
  private final Cache<StorageClass> classes;
  private final Cache<StoragePod> pods;
  private final FreeVolumes free;
  private final boolean provisioning;

  @Inject
  ClaimChooser(Caches caches, FreeVolumes free, Flags flags) {
    this.volumes = caches.of(Offer.KIND);
    this.classes = caches.of(Kinds.STORAGE_CLASS);
    this.pods = caches.of(StoragePod.KIND);
    this.free = free;
    this.provisioning = flags.get(VolumeBinding.DYNAMIC_PROVISIONING);
  }

  ClaimStep next(Key key, PersistentVolumeClaim claim) {
    if (!ClaimRules.isSeeking(claim)) {
      free.release(key);
      return ClaimRules.withVolume(claim, volumes.get(Key.of(claim.getSpec().getVolumeName())));
    }
    Demand demand;
    try {
      demand = Demand.of(claim);
    } catch (IllegalArgumentException e) {
      return new ClaimStep.Wait(
          Notice.warning(ClaimRules.FAILED_BINDING, "The claim cannot be read: " + e.getMessage()));
    }
    List<StorageClass> known = classes.all();
    Optional<Offer> volume =
        free.chosenBy(demand)
            .or(() -> Offer.reservedFor(demand, volumes.by(BY_CLAIM, key.toString())));
    if (volume.isEmpty()) {
      if (ClaimRules.waitsForConsumer(claim, known)) {
        free.release(key);
      } else {
        volume = free.choose(demand);
      }
    }
    return volume.isPresent()
        ? new ClaimStep.Bind(volume.get())
        : ClaimRules.withoutVolume(
            claim, known, () -> pods.by(StoragePod.BY_CLAIM, key.toString()), provisioning);
  }
}
