package dev.ballast.storage.binder;

import dev.ballast.api.object.Described;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.storage.shared.Sizes;
import io.kubernetes.client.proto.V1.ObjectReference;
import io.kubernetes.client.proto.V1.PersistentVolume;
import io.kubernetes.client.proto.V1.PersistentVolumeSpec;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a volume offers to claims, read once so that matching thousands is cheap.
 *
 * @param claim the claim in its {@code claimRef}; null if it has none
 * @param claimUid that claim's UID; empty while the volume is only reserved by name
 */
record Offer(
    Metadata metadata,
    String storageClass,
    BigDecimal size,
    Set<String> accessModes,
    String volumeMode,
    String attributesClass,
    String phase,
    @Nullable Key claim,
    String claimUid)
    implements Described {
  static final Kind<Offer> KIND = Kinds.VOLUME.projectedWith(Offer::of);

  /** Leaves the volumes that can do more for the claims that need it. */
  static final Comparator<Offer> BEST_FIT =
      Comparator.<Offer>comparingInt(offer -> offer.accessModes.size())
          .thenComparing(Offer::size)
          .thenComparing(Offer::name);

  static Offer of(Metadata metadata, PersistentVolume volume) {
    PersistentVolumeSpec spec = volume.getSpec();
    return new Offer(
        metadata,
        volume
            .getMetadata()
            .getAnnotationsOrDefault(Annotations.BETA_CLASS, spec.getStorageClassName())
            .intern(),
        Sizes.of(spec.getCapacityMap()),
        spec.getAccessModesList().stream()
            .map(String::intern)
            .collect(Collectors.toUnmodifiableSet()),
        spec.getVolumeMode().intern(),
        spec.getVolumeAttributesClassName(),
        volume.getStatus().getPhase().intern(),
        claimOf(volume).orElse(null),
        spec.getClaimRef().getUid());
  }

  static Optional<Key> claimOf(PersistentVolume volume) {
    ObjectReference claim = volume.getSpec().getClaimRef();
    return volume.getSpec().hasClaimRef()
        ? Optional.of(new Key(claim.getNamespace(), claim.getName()))
        : Optional.empty();
  }

  /** The volume reserved for a claim, if any: one whose binding has begun, else the best fit. */
  static Optional<Offer> reservedFor(Demand demand, Collection<Offer> volumes) {
    return volumes.stream()
        .filter(volume -> volume.isReservedFor(demand))
        .min(
            Comparator.<Offer, Boolean>comparing(volume -> volume.claimUid.isEmpty())
                .thenComparing(volume -> !volume.phase.equals("Bound"))
                .thenComparing(BEST_FIT));
  }

  String name() {
    return metadata.name();
  }

  boolean isFree() {
    return claim == null && phase.equals("Available");
  }

  /** Whether its {@code claimRef} has the claim's name, and its UID or none. */
  boolean names(Demand demand) {
    return demand.claim().equals(claim) && (claimUid.isEmpty() || claimUid.equals(demand.uid()));
  }

  boolean isReservedFor(Demand demand) {
    return names(demand) && misfit(demand).isEmpty();
  }

  boolean isFreeFor(Demand demand) {
    return isFree() && mismatch(demand).isEmpty() && demand.selector().matches(metadata.labels());
  }

  /** Why it does not suit the claim, whoever it belongs to. */
  Optional<String> mismatch(Demand demand) {
    return storageClass.equals(demand.storageClass())
        ? misfit(demand)
        : Optional.of("its storage class differs");
  }

  /** The same, but for the class, which a reservation overrules. */
  Optional<String> misfit(Demand demand) {
    if (metadata.isDeleting()) {
      return Optional.of("it is being deleted");
    }
    if (size.compareTo(demand.size()) < 0) {
      return Optional.of("it is too small");
    }
    if (!accessModes.containsAll(demand.accessModes())) {
      return Optional.of("it lacks an access mode");
    }
    if (!volumeMode.equals(demand.volumeMode())) {
      return Optional.of("its volumeMode differs");
    }
    return attributesClass.equals(demand.attributesClass())
        ? Optional.empty()
        : Optional.of("its volumeAttributesClassName differs");
  }
}
