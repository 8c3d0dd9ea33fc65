package dev.ballast.hpa.guard;

import dev.ballast.api.Events;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Reader;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.workload.ReplicasGuard;
import dev.ballast.hpa.scaling.Behavior;
import dev.ballast.hpa.workload.Target;
import dev.ballast.hpa.workload.TargetRef;
import dev.ballast.hpa.workload.Targets;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscaler;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscalerSpec;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import javax.inject.Inject;

/** Puts back the size of a workload that the {@link Guard} holds. */
public final class Restorer {
  private static final Duration RETRY = Duration.ofSeconds(1);

  private final Guard guard;
  private final Targets targets;
  private final Reader reader;
  private final Events events;
  private final InstantSource clock;

  @Inject
  Restorer(Guard guard, Targets targets, Reader reader, Events events, InstantSource clock) {
    this.guard = guard;
    this.targets = targets;
    this.reader = reader;
    this.events = events;
    this.clock = clock;
  }

  /** Returns the autoscaler's target if its size has now been put back. */
  public Optional<Target> restoreIfDue(Key key, HorizontalPodAutoscaler autoscaler) {
    TargetRef ref = TargetRef.of(autoscaler);
    Dispute dispute = guard.held(ref).orElse(null);
    if (dispute == null || dispute.restoreAt().isAfter(clock.instant())) {
      return Optional.empty();
    }
    try {
      Optional<Target> restored = restore(key, ref, dispute);
      if (restored.isEmpty()) {
        postpone(ref, dispute, "the workload or its autoscaler kept changing");
      }
      return restored;
    } catch (ApiException e) {
      if (e.isNotFound()) {
        guard.abandon(ref);
      }
      postpone(ref, dispute, e.getMessage());
      return Optional.empty();
    }
  }

  /**
   * Reads both objects afresh: a late watch must not undo a release that removed the autoscaler.
   */
  private Optional<Target> restore(Key key, TargetRef ref, Dispute dispute) {
    ReplicasGuard.Workload workload = dispute.workload();
    Optional<HorizontalPodAutoscalerSpec> spec =
        reader
            .get(Kinds.AUTOSCALER, key)
            .filter(it -> GuardRule.guards(it) && TargetRef.of(it).equals(ref))
            .map(HorizontalPodAutoscaler::getSpec)
            .filter(it -> GuardRule.refuses(it, workload));
    Target target = targets.fresh(workload.type(), ref.key());
    if (spec.isEmpty()
        || target.replicas() != workload.replicas()
        || !target.scale().metadata().uid().equals(workload.metadata().uid())) {
      return Optional.empty();
    }
    int size = Behavior.inRange(spec.get(), workload.actedOn());

    Optional<Target> restored =
        targets.resize(target, size).filter(it -> it.replicas() != workload.replicas());
    if (restored.isPresent()) {
      guard.update(ref, dispute, _ -> dispute.restored());
      events.warning(
          Kind.metadataOnly(workload.type()),
          workload.metadata(),
          "ReplicasOverridden",
          "%s, but the autoscaler %s owns that count and put back %d. Leave replicas out of the manifest"
              .formatted(dispute.describe(), key.name(), size));
    }
    return restored;
  }

  private void postpone(TargetRef ref, Dispute dispute, String cause) {
    guard.update(ref, dispute, latest -> latest.postponed(cause, clock.instant().plus(RETRY)));
  }
}
