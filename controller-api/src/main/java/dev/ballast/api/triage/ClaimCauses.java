package dev.ballast.api.triage;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import java.time.Instant;
import java.util.Optional;

/** Why a claim cannot be mounted. */
record ClaimCauses(Surroundings around, Instant now) {
  /** Empty if it is bound, or merely waits for its first pod or for a provisioner at work. */
  Optional<RootCause> of(Key key) {
    Optional<PersistentVolumeClaim> claim = around.claim(key);
    Optional<String> state =
        claim.isPresent()
            ? fault(claim.get())
            : Optional.of("does not exist").filter(_ -> around.mayRead(Kinds.CLAIM));
    String next =
        claim.isPresent()
            ? "ballast explain -n " + key.namespace() + " pvc/" + key.name()
            : "kubectl get pvc -n " + key.namespace();
    return state.map(it ->
        new RootCause("persistentvolumeclaim/" + key, "The claim " + key.name() + " " + it, next));
  }

  private Optional<String> fault(PersistentVolumeClaim claim) {
    Metadata metadata = Metadata.of(claim.getMetadata());
    String phase = claim.getStatus().getPhase();
    if (phase.equals("Lost")) {
      return Optional.of("has lost its volume " + claim.getSpec().getVolumeName());
    }
    if (phase.equals("Bound") || metadata.isDeleting()) {
      return Optional.empty();
    }
    String storageClass = claim.getSpec().getStorageClassName();
    if (!storageClass.isEmpty()
        && claim.getSpec().getVolumeName().isEmpty()
        && around.lacksClass(storageClass)) {
      return Optional.of("asks for the storage class " + storageClass + ", which does not exist");
    }
    String pending =
        "is Pending, with "
            + (storageClass.isEmpty() ? "no storage class" : "the storage class " + storageClass);
    Optional<String> warned =
        around.warningsAbout(metadata).stream()
            .findFirst()
            .map(it -> Words.saying(pending, it.message()));
    return warned.or(() -> overdue(claim, metadata).map(wait -> pending + ": " + wait));
  }

  private Optional<String> overdue(PersistentVolumeClaim claim, Metadata metadata) {
    String provisioner =
        claim.getMetadata().getAnnotationsOrDefault("volume.kubernetes.io/storage-provisioner", "");
    if (metadata.created().plus(PodCauses.GRACE).isAfter(now)) {
      return Optional.empty();
    }
    if (!provisioner.isEmpty()) {
      return Optional.of("the provisioner " + provisioner + " has made no volume for it");
    }
    return Optional.of("no volume suits it")
        .filter(_ -> claim.getSpec().getStorageClassName().isEmpty());
  }
}
