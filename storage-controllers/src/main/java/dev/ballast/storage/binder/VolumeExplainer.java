package dev.ballast.storage.binder;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.triage.Finding;
import dev.ballast.api.triage.Finding.Severity;
import dev.ballast.api.triage.RootCause;
import dev.ballast.api.triage.Triage;
import dev.ballast.storage.disk.DiskSources;
import dev.ballast.storage.shared.Explanations;
import dev.ballast.storage.shared.Notice;
import dev.ballast.storage.shared.StorageKinds;
import io.kubernetes.client.proto.V1.PersistentVolume;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Says who a volume belongs to, and what becomes of it now. */
public final class VolumeExplainer implements Explainer {
  @Override
  public ResourceType type() {
    return Kinds.VOLUME.type();
  }

  @Override
  public List<String> shortNames() {
    return List.of("pv");
  }

  @Override
  public Explanation explain(Evidence evidence, Key key, Instant now) {
    PersistentVolume volume = Explanations.require(evidence, Kinds.VOLUME, key);
    Stream<String> details =
        Stream.of(
                Stream.of("Reclaim policy " + volume.getSpec().getPersistentVolumeReclaimPolicy()),
                DiskSources.of(volume).stream().map(source -> "Disk " + source.disk().uniqueName()),
                evidence.list(StorageKinds.ATTACHMENT, "").stream()
                    .filter(
                        it -> it.getSpec().getSource().getPersistentVolumeName().equals(key.name()))
                    .map(it ->
                        "VolumeAttachment "
                            + it.getMetadata().getName()
                            + " on "
                            + it.getSpec().getNodeName()))
            .flatMap(lines -> lines);
    return Explanations.with(verdict(volume), details);
  }

  @Override
  public List<Finding> triage(Triage triage) {
    return triage.each(
        Kinds.VOLUME,
        volume -> {
          Metadata metadata = Kinds.VOLUME.metadata(volume);
          var cause =
              RootCause.of(
                  volume.getStatus().getMessage(), "ballast explain pv/" + metadata.name());
          return volume.getStatus().getPhase().equals(VolumeRules.FAILED)
              ? List.of(new Finding(Severity.WARNING, type(), metadata, VolumeRules.FAILED, cause))
              : List.of();
        });
  }

  static Explanation verdict(PersistentVolume volume) {
    String claim = Offer.claimOf(volume).map(Key::toString).orElse("");
    String phase = volume.getStatus().getPhase();
    if (volume.getMetadata().hasDeletionTimestamp()) {
      return phase.equals(BindingEdits.BOUND)
          ? Explanations.of("Terminating: it stays for as long as claim " + claim + " does")
          : Explanations.of(
              "Terminating: it waits for "
                  + Notice.names(volume.getMetadata().getFinalizersList().stream()));
    }
    return switch (phase) {
      case BindingEdits.BOUND -> Explanations.of("Bound to claim " + claim);
      case "Available" ->
          Explanations.of(
              claim.isEmpty()
                  ? "Available to any claim that it suits"
                  : "Available, and reserved for claim " + claim);
      case VolumeRules.FAILED -> Explanations.of("Failed: " + volume.getStatus().getMessage());
      case VolumeRules.RELEASED ->
          Explanations.of(
              "Released: claim " + claim + " has left it",
              volume.getSpec().getPersistentVolumeReclaimPolicy().equals("Delete")
                  ? "Its provisioner now erases it. If it stays, look at that provisioner's log"
                  : "Its data is kept. To offer it again with that data, remove spec.claimRef");
      default ->
          Explanations.awaiting("Pending: it is not yet offered to claims", VolumeBinding.NAME);
    };
  }
}
