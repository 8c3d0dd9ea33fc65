package dev.ballast.storage.resourceclaim;

import dev.ballast.api.Metrics;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Index;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.storage.resourceclaim.Reservations.Fate;
import dev.ballast.storage.resourceclaim.Reservations.PodRef;
import dev.ballast.storage.shared.CountGauge;
import dev.ballast.storage.shared.Notices;
import dev.ballast.storage.shared.StorageKinds;
import dev.ballast.storage.shared.StoragePod;
import io.kubernetes.client.proto.V1Resource.ResourceClaim;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javax.inject.Inject;

/** Keeps a ResourceClaim's reservations true, frees its devices, and deletes it after its pod. */
final class ReservationReconciler implements Reconciler<ResourceClaim> {
  private static final Index<StoragePod> BY_DEVICE_CLAIM =
      pod -> pod.deviceClaimKeys().stream().map(Key::toString).toList();

  private final Cache<StoragePod> pods;
  private final Reader reader;
  private final Writer writer;
  private final Notices<ResourceClaim> notices;

  @Inject
  ReservationReconciler(
      Caches caches,
      Reader reader,
      Writer writer,
      Notices<ResourceClaim> notices,
      Metrics metrics) {
    this.pods = caches.of(StoragePod.KIND);
    this.reader = reader;
    this.writer = writer;
    this.notices = notices;
    new CountGauge(
            metrics,
            "resourceclaim_controller_resource_claims",
            "ResourceClaims.",
            "allocated",
            "admin_access")
        .follow(
            caches.of(StorageKinds.RESOURCE_CLAIM),
            _ -> true,
            claim ->
                List.of(
                    String.valueOf(claim.getStatus().hasAllocation()),
                    String.valueOf(GeneratedClaims.asksForAdminAccess(claim.getSpec()))));
  }

  @Override
  public Result reconcile(ResourceClaim claim) {
    return notices.reportingFailure(claim, "FailedResourceClaimUpdate", () -> advance(claim));
  }

  private Result advance(ResourceClaim claim) {
    Map<PodRef, Fate> confirmed = new HashMap<>();
    // The scheduler's cache may be ahead of ours, and freeing a running pod's device is not undone.
    Function<PodRef, Fate> fate =
        pod -> {
          Fate cached = Fate.of(pod, pods.get(pod.key()));
          return cached == Fate.ALIVE || cached == Fate.DONE
              ? cached
              : confirmed.computeIfAbsent(
                  pod, _ -> Fate.of(pod, reader.get(StoragePod.KIND, pod.key())));
        };
    ResourceClaim next =
        Reservations.next(
            claim,
            fate,
            pods.by(BY_DEVICE_CLAIM, Metadata.of(claim.getMetadata()).key().toString()));
    ResourceClaim current =
        next.equals(claim) ? claim : writer.update(StorageKinds.RESOURCE_CLAIM, next, "status");
    if (Reservations.isFreed(claim, next.getStatus().getReservedForCount() == 0)) {
      current =
          writer.update(
              StorageKinds.RESOURCE_CLAIM,
              current.toBuilder()
                  .setMetadata(Reservations.FINALIZER.removedFrom(current.getMetadata()))
                  .build());
    }
    if (Reservations.isObsolete(current, fate)) {
      writer.delete(
          StorageKinds.RESOURCE_CLAIM.type(),
          Metadata.of(current.getMetadata()),
          Deletion.BACKGROUND.ifUnchanged());
    }
    // If the watch never shows such a pod, nothing else would tell of its end.
    return confirmed.containsValue(Fate.ALIVE) ? Result.retry() : Result.done();
  }
}
