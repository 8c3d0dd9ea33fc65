package dev.ballast.apps.statefulset;

import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.ResourceType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A set's {@code persistentVolumeClaimRetentionPolicy}, as owner references. The controller deletes
 * no claim: the garbage collector does, once the claim's owner is gone.
 *
 * @param withTheSet whether {@code whenDeleted} is {@code Delete}
 * @param whenScaled whether {@code whenScaled} is
 */
record Retention(Metadata set, boolean withTheSet, boolean whenScaled) {
  private static final ResourceType SET = Kinds.STATEFUL_SET.type();
  private static final ResourceType POD = Kinds.POD.type();

  /** Where a pod stands in a scale-down. */
  enum Fate {
    WANTED,
    /** Its ordinal is not wanted, but the set is not yet removing pods. */
    CONDEMNED,
    LEAVING
  }

  static Retention of(StatefulSpec set) {
    var policy = set.object().getSpec().getPersistentVolumeClaimRetentionPolicy();
    return new Retention(
        set.metadata(),
        policy.getWhenDeleted().equals("Delete"),
        policy.getWhenScaled().equals("Delete"));
  }

  /** The owners of a claim that is made from a template with these. */
  List<Owner> ownersOfNew(List<Owner> owners) {
    return withTheSet && owners.stream().noneMatch(Owner::controller)
        ? plus(owners, Owner.controller(SET, set))
        : owners;
  }

  /** The owners that a pod's claim should have in place of these. */
  List<Owner> owners(List<Owner> owners, Metadata pod, Fate fate) {
    // A claim of an earlier set or pod of the same name is the garbage collector's to judge.
    if (owners.stream()
        .anyMatch(it -> isPredecessor(it, SET, set) || isPredecessor(it, POD, pod))) {
      return owners;
    }
    List<Owner> others = others(owners, pod);
    boolean handedOver = owners.stream().anyMatch(it -> it.uid().equals(pod.uid()));
    boolean goesWithPod =
        whenScaled && (fate == Fate.LEAVING || (fate == Fate.CONDEMNED && handedOver));
    if (others.stream().anyMatch(Owner::controller) || !(goesWithPod || withTheSet)) {
      return others;
    }
    Owner wanted = goesWithPod ? Owner.controller(POD, pod) : Owner.controller(SET, set);
    boolean right =
        owners.size() == others.size() + 1
            && owners.stream().anyMatch(it -> it.controller() && it.uid().equals(wanted.uid()));
    return right ? owners : plus(others, wanted);
  }

  /** The same for a claim whose pod has been scaled away. It can be spared, but is never doomed. */
  List<Owner> ownersWithoutPod(List<Owner> owners) {
    return withTheSet ? owners : owners.stream().filter(it -> !it.uid().equals(set.uid())).toList();
  }

  /** Whether another controller has the claim, so that a policy of deleting it cannot apply. */
  boolean isOverruled(List<Owner> owners, Metadata pod) {
    return (withTheSet || whenScaled) && others(owners, pod).stream().anyMatch(Owner::controller);
  }

  /** Why the ordinal's pod must not be created on this claim yet, if it must not. */
  Optional<String> obstacle(Metadata claim, Ordinal ordinal) {
    if (claim.isDeleting()) {
      return Optional.of("pvc " + claim.name() + " is being deleted");
    }
    return whenScaled
            && claim.owners().stream()
                .anyMatch(it -> it.is(POD) && it.name().equals(ordinal.podName()))
        ? Optional.of(
            "pvc " + claim.name() + " belongs to an earlier pod, and awaits the garbage collector")
        : Optional.empty();
  }

  private List<Owner> others(List<Owner> owners, Metadata pod) {
    return owners.stream()
        .filter(it -> !it.uid().equals(set.uid()) && !it.uid().equals(pod.uid()))
        .toList();
  }

  private static boolean isPredecessor(Owner owner, ResourceType type, Metadata object) {
    return owner.is(type)
        && owner.name().equals(object.name())
        && !owner.uid().equals(object.uid());
  }

  private static List<Owner> plus(List<Owner> owners, Owner another) {
    return Stream.concat(owners.stream(), Stream.of(another)).toList();
  }
}
