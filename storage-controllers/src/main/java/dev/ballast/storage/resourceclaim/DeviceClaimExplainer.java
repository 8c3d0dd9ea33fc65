package dev.ballast.storage.resourceclaim;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import dev.ballast.storage.resourceclaim.Reservations.Fate;
import dev.ballast.storage.shared.Explanations;
import dev.ballast.storage.shared.Notice;
import dev.ballast.storage.shared.StorageKinds;
import dev.ballast.storage.shared.StoragePod;
import io.kubernetes.client.proto.V1Resource.ResourceClaim;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Says which devices a ResourceClaim has, and who keeps them. */
public final class DeviceClaimExplainer implements Explainer {
  @Override
  public ResourceType type() {
    return StorageKinds.RESOURCE_CLAIM.type();
  }

  @Override
  public List<String> shortNames() {
    return List.of();
  }

  @Override
  public Explanation explain(Evidence evidence, Key key, Instant now) {
    ResourceClaim claim = evidence.require(StorageKinds.RESOURCE_CLAIM, key);
    List<StoragePod> pods = evidence.list(StoragePod.KIND, key.namespace());
    Stream<String> stale =
        claim.getStatus().getReservedForList().stream()
            .flatMap(consumer -> Reservations.podIn(claim, consumer).stream())
            .filter(_ -> !evidence.withheld(Kinds.POD.type()))
            .filter(pod ->
                Fate.of(
                        pod,
                        pods.stream().filter(it -> it.metadata().key().equals(pod.key())).findAny())
                    != Fate.ALIVE)
            .map(pod -> pod.key().name());
    return Explanations.with(
        verdict(claim, Notice.names(stale)),
        claim.getStatus().getAllocation().getDevices().getResultsList().stream()
            .map(it ->
                "Request %s has device %s/%s/%s"
                    .formatted(it.getRequest(), it.getDriver(), it.getPool(), it.getDevice())));
  }

  private static Explanation verdict(ResourceClaim claim, String stale) {
    if (!stale.isEmpty()) {
      return Explanations.awaiting(
          "Still reserved for pods that have ended: " + stale, DeviceClaims.NAME);
    }
    String consumers =
        Notice.names(
            claim.getStatus().getReservedForList().stream()
                .map(it -> it.getResource() + "/" + it.getName()));
    if (claim.getMetadata().hasDeletionTimestamp()) {
      return consumers.isEmpty()
          ? Explanations.awaiting(
              "Terminating: it waits for "
                  + Notice.names(claim.getMetadata().getFinalizersList().stream()),
              DeviceClaims.NAME)
          : Explanations.of(
              "Terminating: it is reserved for " + consumers, "It goes when they have ended");
    }
    if (!claim.getStatus().hasAllocation()) {
      return Explanations.of(
          "Pending: the scheduler allocates its devices when it places a pod that uses it");
    }
    return Explanations.of(
        consumers.isEmpty()
            ? "Allocated, and reserved for nobody"
            : "Allocated, and reserved for " + consumers);
  }

  /** A claim without devices shows in its pod's scheduling. */
  @Override
  public boolean joinsTriage() {
    return false;
  }
}
