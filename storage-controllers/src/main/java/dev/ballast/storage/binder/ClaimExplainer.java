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
import dev.ballast.storage.shared.ClaimHolders;
import dev.ballast.storage.shared.Explanations;
import dev.ballast.storage.shared.Notice;
import dev.ballast.storage.shared.Sizes;
import dev.ballast.storage.shared.StoragePod;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import io.kubernetes.client.proto.V1Storage.StorageClass;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Says why a claim is Pending, Lost, Terminating or not growing. It needs no manager's word. */
public final class ClaimExplainer implements Explainer {
  private static final Duration SLOW = Duration.ofMinutes(5);

  @Override
  public ResourceType type() {
    return Kinds.CLAIM.type();
  }

  @Override
  public List<String> shortNames() {
    return List.of("pvc");
  }

  @Override
  public Explanation explain(Evidence evidence, Key key, Instant now) {
    PersistentVolumeClaim claim = evidence.require(Kinds.CLAIM, key);
    Metadata metadata = Kinds.CLAIM.metadata(claim);
    List<StoragePod> pods =
        evidence.list(StoragePod.KIND, key.namespace()).stream()
            .filter(pod -> pod.mounts(metadata))
            .toList();
    Explanation verdict =
        metadata.isDeleting()
            ? terminating(metadata, pods)
            : Explanations.ifAllowed(
                () ->
                    ClaimRules.isSeeking(claim)
                        ? seeking(evidence, claim, pods)
                        : named(evidence, claim),
                Explanations.of(claim.getStatus().getPhase() + ": you may not read its volume"));
    return Explanations.with(
        verdict,
        pods.stream()
            .map(pod ->
                "Used by pod "
                    + pod.metadata().name()
                    + (pod.node().isEmpty() ? ", which has no node" : " on " + pod.node())));
  }

  @Override
  public List<Finding> triage(Triage triage) {
    return triage.each(
        Kinds.CLAIM,
        claim -> {
          Metadata metadata = Kinds.CLAIM.metadata(claim);
          Instant deleted = metadata.deleted();
          if (deleted != null && deleted.plus(SLOW).isBefore(triage.now())) {
            var held =
                RootCause.of(
                    "It waits for " + Notice.names(metadata.finalizers().stream()),
                    "ballast explain -n " + metadata.namespace() + " pvc/" + metadata.name());
            return List.of(
                new Finding(
                    Severity.WARNING, type(), metadata, "Terminating since " + deleted, held));
          }
          return triage
              .causeInClaim(metadata.key())
              .map(cause ->
                  new Finding(
                      Severity.DEGRADED, type(), metadata, claim.getStatus().getPhase(), cause))
              .stream()
              .toList();
        });
  }

  private static Explanation terminating(Metadata claim, List<StoragePod> pods) {
    return ClaimHolders.of(claim, pods)
        .map(hold ->
            Explanations.of(
                "Terminating. " + hold.message(),
                "Delete those pods, finished ones too. Leave the finalizer: the disk may be"
                    + " mounted"))
        .orElseGet(() ->
            Explanations.awaiting(
                "Terminating: it waits for " + Notice.names(claim.finalizers().stream()),
                "persistentvolumeclaim-protection-controller"));
  }

  private static Explanation named(Evidence evidence, PersistentVolumeClaim claim) {
    String volume = claim.getSpec().getVolumeName();
    return describe(
        claim,
        ClaimRules.withVolume(
            claim, volume.isEmpty() ? Optional.empty() : evidence.get(Offer.KIND, Key.of(volume))));
  }

  private static Explanation seeking(
      Evidence evidence, PersistentVolumeClaim claim, List<StoragePod> pods) {
    List<StorageClass> classes = evidence.list(Kinds.STORAGE_CLASS, "");
    if (evidence.withheld(Kinds.STORAGE_CLASS.type())) {
      return Explanations.of("Pending: you may not read storage classes, so see its events");
    }
    Demand demand = Demand.of(claim);
    List<Offer> volumes = evidence.list(Offer.KIND, "");
    ClaimStep step =
        Offer.reservedFor(demand, volumes)
            .or(() ->
                volumes.stream()
                    .filter(
                        it -> it.isFreeFor(demand) && !ClaimRules.waitsForConsumer(claim, classes))
                    .min(Offer.BEST_FIT))
            .<ClaimStep>map(ClaimStep.Bind::new)
            .orElseGet(() -> ClaimRules.withoutVolume(claim, classes, () -> pods, true));
    return describe(claim, step);
  }

  private static Explanation describe(PersistentVolumeClaim claim, ClaimStep step) {
    return switch (step) {
      case ClaimStep.Bind(Offer volume) when Sizes.isGrowing(claim) ->
          Explanations.of(
              "Bound to " + volume.name() + ", and smaller than it requests",
              "If it does not grow, look at the log of the driver's resizer");
      case ClaimStep.Bind(Offer volume)
          when claim.getStatus().getPhase().equals(BindingEdits.BOUND) ->
          Explanations.of("Bound to " + volume.name());
      case ClaimStep.Bind(Offer volume) ->
          Explanations.awaiting(
              "Not yet bound, though volume " + volume.name() + " suits it", VolumeBinding.NAME);
      case ClaimStep.SetClass(String name) ->
          Explanations.awaiting(
              "Pending: it has yet to get the default class " + name, VolumeBinding.NAME);
      case ClaimStep.Order order -> Explanations.of("Pending. " + order.notice().message());
      case ClaimStep.Wait(Notice why) -> Explanations.of("Pending. " + why.message());
      case ClaimStep.Lose(Notice why) ->
          Explanations.of(
              "Lost. " + why.message(),
              "It is bound again if its volume returns, with this claim's UID or with no claimRef");
    };
  }
}
