package dev.ballast.storage.attach;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Index;
import dev.ballast.api.object.Key;
import dev.ballast.storage.disk.Disk;
import dev.ballast.storage.disk.DiskSource;
import dev.ballast.storage.shared.StorageKinds;
import dev.ballast.storage.shared.StoragePod;
import io.kubernetes.client.proto.V1Storage.CSIDriver;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.inject.Inject;
import javax.inject.Singleton;

/** Follows pods through their claims to disks, and back. */
@Singleton
final class Wants {
  private static final Index<StoragePod> BY_NODE =
      pod -> pod.hasVolumes() && pod.needsDisks() ? List.of(pod.node()) : List.of();
  private static final Index<StoragePod> BY_INLINE_DISK =
      pod -> pod.inlineDisks().stream().map(source -> source.disk().uniqueName()).toList();

  private final Cache<StoragePod> pods;
  private final Cache<BoundClaim> claims;
  private final Cache<VolumeDisk> volumes;
  private final Cache<CSIDriver> drivers;

  @Inject
  Wants(Caches caches) {
    pods = caches.of(StoragePod.KIND);
    claims = caches.of(BoundClaim.KIND);
    volumes = caches.of(VolumeDisk.KIND);
    drivers = caches.of(StorageKinds.CSI_DRIVER);
  }

  /** The disks that must be attached to a node. */
  Collection<Want> on(String node) {
    Map<Disk, Want> wants = new HashMap<>();
    for (StoragePod pod : pods.by(BY_NODE, node)) {
      sourcesOf(pod)
          .filter(source -> needsAttaching(source.disk()))
          .forEach(source -> wants.merge(source.disk(), new Want(source, List.of(pod)), Want::and));
    }
    return wants.values();
  }

  /** The pods that need a disk, on any node. */
  List<StoragePod> podsOf(Disk disk) {
    Stream<StoragePod> throughClaims =
        volumes.by(VolumeDisk.BY_DISK, disk.uniqueName()).stream()
            .flatMap(volume -> pods.by(StoragePod.BY_CLAIM, volume.claim().toString()).stream());
    return Stream.concat(throughClaims, pods.by(BY_INLINE_DISK, disk.uniqueName()).stream())
        .filter(pod ->
            pod.needsDisks() && sourcesOf(pod).anyMatch(source -> source.disk().equals(disk)))
        .toList();
  }

  private Stream<DiskSource> sourcesOf(StoragePod pod) {
    Stream<DiskSource> claimed =
        pod.claimKeys().stream()
            .flatMap(key -> claims.get(key).stream())
            .filter(claim -> pod.mounts(claim.metadata()))
            .flatMap(claim -> sourceOf(claim).stream());
    return Stream.concat(claimed, pod.inlineDisks().stream());
  }

  private Optional<DiskSource> sourceOf(BoundClaim claim) {
    return volumes
        .get(Key.of(claim.volume()))
        .filter(volume -> volume.claimUid().equals(claim.metadata().uid()))
        .map(VolumeDisk::source);
  }

  private boolean needsAttaching(Disk disk) {
    return !(disk instanceof Disk.Csi csi)
        || drivers
            .get(Key.of(csi.driver()))
            .map(CSIDriver::getSpec)
            .filter(spec -> spec.hasAttachRequired() && !spec.getAttachRequired())
            .isEmpty();
  }
}
