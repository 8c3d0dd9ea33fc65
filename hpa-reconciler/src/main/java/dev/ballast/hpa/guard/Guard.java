package dev.ballast.hpa.guard;

import dev.ballast.api.Events;
import dev.ballast.api.Peers;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.api.workload.ReplicasAuthor;
import dev.ballast.api.workload.ReplicasGuard;
import dev.ballast.api.workload.ReplicasGuard.Hold;
import dev.ballast.api.workload.ReplicasSource;
import dev.ballast.hpa.Settings;
import dev.ballast.hpa.workload.Target;
import dev.ballast.hpa.workload.TargetRef;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscaler;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import javax.inject.Inject;
import javax.inject.Singleton;
import org.jspecify.annotations.Nullable;

/**
 * Tells workloads' controllers to hold when a manifest cuts an autoscaled {@code replicas}.
 *
 * <p>The controller {@linkplain #review shows} its workload, the guard opens a {@link Dispute} and
 * wakes the autoscaler, and the {@link Restorer} puts the size back. Nothing is stored: the size
 * that the workload acted on is in the cluster, so a new leader opens the same dispute again.
 *
 * <p>The autoscaler may see a cut before the workload's controller does. If it scaled from there,
 * its own write would make the cut legitimate, so it first asks whether the guard {@linkplain
 * #contests contests} the size.
 */
@Singleton
public final class Guard implements ReplicasGuard {
  private static final Duration ASK_AGAIN = Duration.ofSeconds(1);
  private static final Duration WAIT_FOR_REVIEW = Duration.ofSeconds(10);

  /** What the guard knows of one workload. */
  private static final class File {
    private final String uid;
    private int reviewed = -1;
    private @Nullable ReplicasOrigin origin;
    private @Nullable Instant awaitedSince;
    private @Nullable Dispute dispute;

    File(String uid) {
      this.uid = uid;
    }

    ReplicasOrigin note(Workload workload, ReplicasSource source) {
      var seen =
          ReplicasOrigin.of(
              workload.metadata().generation(), workload.replicas(), source, workload.author());
      origin = origin == null ? seen : seen.after(origin);
      return origin;
    }
  }

  private final Map<String, File> files = new HashMap<>();

  /** The kinds whose controllers ask for reviews: the built-in ones, and any other that has. */
  private final Set<String> reviewedKinds =
      new HashSet<>(
          Set.of("Deployment", "ReplicaSet", "ReplicationController", "DeploymentConfig"));

  private final Cache<HorizontalPodAutoscaler> autoscalers;
  private final boolean enabled;
  private final Peers peers;
  private final WorkQueue queue;
  private final Events events;
  private final InstantSource clock;

  @Inject
  Guard(
      Caches caches,
      Settings settings,
      Peers peers,
      WorkQueue queue,
      Events events,
      InstantSource clock) {
    this.autoscalers = caches.of(Kinds.AUTOSCALER);
    this.enabled = settings.guard();
    this.peers = peers;
    this.queue = queue;
    this.events = events;
    this.clock = clock;
  }

  @Override
  public Optional<Hold> review(Workload workload) {
    return review(
        workload, workload.author().map(ReplicasSource::of).orElse(ReplicasSource.UNOWNED));
  }

  @Override
  public synchronized Optional<Hold> review(Workload workload, ReplicasSource source) {
    reviewedKinds.add(workload.type().kind());
    TargetRef ref = TargetRef.of(workload.type(), workload.metadata().key());
    // Asked first: a cache that fills in between must not look both empty and sound.
    Optional<String> trouble = autoscalers.trouble();
    Optional<HorizontalPodAutoscaler> autoscaler = autoscalerOf(workload.type(), ref);
    boolean cut = GuardRule.isCut(workload);
    if (autoscaler.isEmpty() && !(cut && trouble.isPresent())) {
      files.remove(ref.id());
      return Optional.empty();
    }
    File file = file(ref, workload.metadata());
    file.reviewed = workload.replicas();
    file.awaitedSince = null;
    Optional<String> manifest = file.note(workload, source).manifest();
    if (!cut
        || manifest.isEmpty()
        || !autoscaler.map(it -> GuardRule.refuses(it.getSpec(), workload)).orElse(true)) {
      file.dispute = null;
      return Optional.empty();
    }

    Instant now = clock.instant();
    Dispute before = file.dispute;
    Dispute dispute =
        before == null
            ? Dispute.open(workload, manifest.get(), now)
            : before.reviewed(workload, manifest.get(), now);
    file.dispute = dispute;
    if (dispute.phase() == Dispute.Phase.CONCEDED) {
      if (before != null && before.phase() == Dispute.Phase.HELD) {
        concede(
            dispute,
            autoscaler.isPresent()
                ? dispute.obstacle()
                : "autoscalers cannot be read: " + trouble.orElseThrow());
      }
      return Optional.empty();
    }
    if (dispute.phase() == Dispute.Phase.HELD && autoscaler.isPresent()) {
      Duration wait =
          Collections.max(List.of(Duration.between(now, dispute.restoreAt()), Duration.ZERO));
      queue.fold(Kinds.AUTOSCALER.metadata(autoscaler.get()).key(), wait);
    }
    return Optional.of(new Hold(workload.actedOn(), now.plus(ASK_AGAIN)));
  }

  private void concede(Dispute dispute, String cause) {
    Workload workload = dispute.workload();
    events.warning(
        Kind.metadataOnly(workload.type()),
        workload.metadata(),
        "ReplicasHoldExpired",
        "%s, and the count could not be put back within %ds (%s). The hold ends, and %d is obeyed"
            .formatted(
                dispute.describe(), Dispute.PATIENCE.toSeconds(), cause, workload.replicas()));
  }

  /** Whether the target's size is refused, or may be about to be, and so is no base for scaling. */
  public synchronized boolean contests(Target target) {
    if (!enabled
        || target.replicas() == 0
        || autoscalerOf(target.type(), target.ref()).isEmpty()
        || !reviewedKinds.contains(target.type().kind())
        || !peers.reconciles(target.type())) {
      return false;
    }
    File file = file(target.ref(), target.scale().metadata());
    // A workload may not be reviewed between its autoscaler's arrival and a manifest's cut.
    if (file.origin == null && !target.unsettled()) {
      target
          .whole()
          .ifPresent(it ->
              file.origin =
                  ReplicasOrigin.of(
                      it.getGeneration(),
                      target.replicas(),
                      ReplicasSource.of(it),
                      ReplicasAuthor.of(it)));
    }
    if (file.dispute != null && file.dispute.phase() != Dispute.Phase.CONCEDED) {
      return true;
    }
    if (!target.unsettled() || file.reviewed == target.replicas()) {
      file.awaitedSince = null;
      return false;
    }
    Instant now = clock.instant();
    file.awaitedSince = Objects.requireNonNullElse(file.awaitedSince, now);
    return now.isBefore(file.awaitedSince.plus(WAIT_FOR_REVIEW));
  }

  /** The dispute over a workload whose size has yet to be put back. */
  synchronized Optional<Dispute> held(TargetRef ref) {
    return Optional.ofNullable(files.get(ref.id()))
        .map(file -> file.dispute)
        .filter(it -> it.phase() == Dispute.Phase.HELD);
  }

  /** When the {@link Restorer} next has work for this workload. */
  public Result nextRestore(TargetRef ref) {
    return held(ref).map(dispute -> Result.againAt(dispute.restoreAt())).orElse(Result.done());
  }

  /** Records how an attempt at {@code dispute} ended, unless it is over by now. */
  synchronized void update(TargetRef ref, Dispute dispute, UnaryOperator<Dispute> change) {
    File file = files.get(ref.id());
    if (file != null && file.dispute != null && file.dispute.since().equals(dispute.since())) {
      file.dispute = change.apply(file.dispute);
    }
  }

  /** Drops a workload that is gone. If it is not, its next review opens the dispute again. */
  synchronized void abandon(TargetRef ref) {
    files.remove(ref.id());
  }

  /** Drops a workload that no longer has an autoscaler. */
  public synchronized void forget(TargetRef ref) {
    if (autoscalers.by(TargetRef.INDEX, ref.id()).stream().noneMatch(GuardRule::guards)) {
      files.remove(ref.id());
    }
  }

  private File file(TargetRef ref, Metadata workload) {
    return files.compute(
        ref.id(),
        (_, file) ->
            file != null && file.uid.equals(workload.uid()) ? file : new File(workload.uid()));
  }

  private Optional<HorizontalPodAutoscaler> autoscalerOf(ResourceType type, TargetRef ref) {
    return autoscalers.by(TargetRef.INDEX, ref.id()).stream()
        .filter(it -> GuardRule.guards(it) && TargetRef.of(it).is(type))
        .min(Comparator.comparing(it -> it.getMetadata().getName()));
  }
}
