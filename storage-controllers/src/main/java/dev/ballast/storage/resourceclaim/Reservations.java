package dev.ballast.storage.resourceclaim;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.storage.shared.Finalizer;
import dev.ballast.storage.shared.StoragePod;
import io.kubernetes.client.proto.V1Resource.ResourceClaim;
import io.kubernetes.client.proto.V1Resource.ResourceClaimConsumerReference;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides who a ResourceClaim is reserved for, and when its devices are freed. */
final class Reservations {
  /** The scheduler puts it on a claim before it allocates. */
  static final Finalizer FINALIZER = new Finalizer("resource.kubernetes.io/delete-protection");

  private static final int MOST_CONSUMERS = 256;
  private static final String PODS = "pods";

  /** One particular pod. */
  record PodRef(Key key, String uid) {}

  /** What has become of a pod. */
  enum Fate {
    ALIVE,
    /** It will never run again. */
    DONE,
    /** Another pod has its name. */
    REPLACED,
    GONE;

    static Fate of(PodRef pod, Optional<StoragePod> namesake) {
      return namesake
          .map(it -> !it.metadata().uid().equals(pod.uid) ? REPLACED : it.isDone() ? DONE : ALIVE)
          .orElse(GONE);
    }
  }

  private Reservations() {}

  static Optional<PodRef> ownerOf(ResourceClaim claim) {
    Metadata metadata = Metadata.of(claim.getMetadata());
    return metadata
        .controller()
        .filter(owner -> owner.is(Kinds.POD.type()))
        .map(owner -> new PodRef(new Key(metadata.namespace(), owner.name()), owner.uid()));
  }

  /** The pods whose fate matters to the claim: those it is reserved for, and its owner. */
  static Set<PodRef> podsOf(ResourceClaim claim) {
    return Stream.concat(
            claim.getStatus().getReservedForList().stream()
                .flatMap(it -> podIn(claim, it).stream()),
            ownerOf(claim).stream())
        .collect(Collectors.toSet());
  }

  static Optional<PodRef> podIn(ResourceClaim claim, ResourceClaimConsumerReference consumer) {
    return consumer.getApiGroup().isEmpty() && consumer.getResource().equals(PODS)
        ? Optional.of(
            new PodRef(
                new Key(claim.getMetadata().getNamespace(), consumer.getName()), consumer.getUid()))
        : Optional.empty();
  }

  /** The claim with its next status, given the pods that name it. */
  static ResourceClaim next(
      ResourceClaim claim, Function<PodRef, Fate> fate, List<StoragePod> users) {
    List<ResourceClaimConsumerReference> before = claim.getStatus().getReservedForList();
    List<ResourceClaimConsumerReference> after =
        before.stream()
            .filter(it -> podIn(claim, it).map(fate).orElse(Fate.ALIVE) == Fate.ALIVE)
            .collect(Collectors.toCollection(ArrayList::new));
    Metadata metadata = Metadata.of(claim.getMetadata());
    if (claim.getStatus().hasAllocation() && !metadata.isDeleting()) {
      Set<String> reserved =
          before.stream().map(ResourceClaimConsumerReference::getUid).collect(Collectors.toSet());
      users.stream()
          .filter(
              pod -> !reserved.contains(pod.metadata().uid()) && needsReservation(pod, metadata))
          .map(StoragePod::metadata)
          .sorted(Comparator.comparing(Metadata::created).thenComparing(Metadata::name))
          .limit(Math.max(0, MOST_CONSUMERS - after.size()))
          .map(pod ->
              ResourceClaimConsumerReference.newBuilder()
                  .setResource(PODS)
                  .setName(pod.name())
                  .setUid(pod.uid())
                  .build())
          .forEach(after::add);
    }
    var status = claim.getStatus().toBuilder().clearReservedFor().addAllReservedFor(after);
    if (isFreed(claim, after.isEmpty())) {
      status.clearAllocation().clearDevices();
    }
    return status.build().equals(claim.getStatus())
        ? claim
        : claim.toBuilder().setStatus(status).build();
  }

  /**
   * Whether the scheduler's allocation and finalizer go. A claim that never had a consumer keeps
   * them, because the scheduler may be about to reserve it.
   */
  static boolean isFreed(ResourceClaim claim, boolean nowUnreserved) {
    return nowUnreserved
        && FINALIZER.isOn(claim.getMetadata())
        && (claim.getStatus().getReservedForCount() > 0
            || claim.getMetadata().hasDeletionTimestamp());
  }

  /** The scheduler reserves for the pods that it places, so this is for those that it never saw. */
  private static boolean needsReservation(StoragePod pod, Metadata claim) {
    return !pod.node().isEmpty()
        && !pod.finished()
        && !pod.metadata().isDeleting()
        && pod.devices().stream()
            .anyMatch(it ->
                claim.name().equals(it.claim())
                    && (it.template().isEmpty() || pod.controls(claim)));
  }

  /**
   * Whether it was made for a pod that needs it no more. The garbage collector sees to the gone.
   */
  static boolean isObsolete(ResourceClaim claim, Function<PodRef, Fate> fate) {
    return claim.getStatus().getReservedForCount() == 0
        && !claim.getMetadata().hasDeletionTimestamp()
        && ownerOf(claim)
            .map(fate)
            .filter(it -> it == Fate.DONE || it == Fate.REPLACED)
            .isPresent();
  }
}
