package dev.ballast.storage.resourceclaim;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Index;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.storage.shared.StorageKinds;
import dev.ballast.storage.shared.StoragePod;
import io.kubernetes.client.proto.V1Resource.ResourceClaim;
import javax.inject.Inject;

/** Wakes the pods and device claims that a change concerns. */
final class DeviceTriggers {
  private static final Index<StoragePod> BY_TEMPLATE =
      pod -> pod.devices().stream().map(device -> pod.keyOf(device.template()).toString()).toList();
  private static final Index<ResourceClaim> BY_POD =
      claim -> Reservations.podsOf(claim).stream().map(pod -> pod.key().toString()).toList();

  private final Caches caches;
  private final Cache<StoragePod> pods;
  private final Cache<ResourceClaim> claims;
  private final WorkQueue podQueue;

  @Inject
  DeviceTriggers(Caches caches, WorkQueue podQueue) {
    this.caches = caches;
    this.pods = caches.of(StoragePod.KIND);
    this.claims = caches.of(StorageKinds.RESOURCE_CLAIM);
    this.podQueue = podQueue;
  }

  void start(WorkQueue claimQueue) {
    pods.onChange(change -> podChanged(change.latest(), claimQueue));
    claims.onChange(change ->
        change
            .states()
            .forEach(
                claim -> Reservations.ownerOf(claim).ifPresent(pod -> podQueue.add(pod.key()))));
    caches
        .of(StorageKinds.RESOURCE_CLAIM_TEMPLATE)
        .onChange(change ->
            pods.by(BY_TEMPLATE, Metadata.of(change.latest().getMetadata()).key().toString())
                .forEach(pod -> podQueue.add(pod.metadata().key())));
  }

  private void podChanged(StoragePod pod, WorkQueue claimQueue) {
    Key key = pod.metadata().key();
    claims
        .by(BY_POD, key.toString())
        .forEach(claim -> claimQueue.add(pod.keyOf(claim.getMetadata().getName())));
    if (!pod.devices().isEmpty()) {
      podQueue.add(key);
      pod.deviceClaimKeys().forEach(claimQueue::add);
    }
  }
}
