package dev.ballast.hpa;

import dev.ballast.api.Events;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Timestamps;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscaler;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscalerStatus;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import javax.inject.Inject;

/**
 * Keeps each autoscaler's turn, carries out its verdicts and publishes its status. A reconcile out
 * of turn, as after a write of the status, reads no metrics and scales nothing.
 */
final class AutoscalerReconciler implements Reconciler<HorizontalPodAutoscaler> {
  private static final Duration POLL = Duration.ofMillis(500);

  private final Map<Key, Progress> tracked = new ConcurrentHashMap<>();
  private final Looks looks;
  private final Restorer restorer;
  private final Targets targets;
  private final Guard guard;
  private final Cadence cadence;
  private final Adapters adapters;
  private final Writer writer;
  private final Events events;
  private final InstantSource clock;

  @Inject
  AutoscalerReconciler(
      Looks looks,
      Restorer restorer,
      Targets targets,
      Guard guard,
      Cadence cadence,
      Adapters adapters,
      Writer writer,
      Events events,
      InstantSource clock) {
    this.looks = looks;
    this.restorer = restorer;
    this.targets = targets;
    this.guard = guard;
    this.cadence = cadence;
    this.adapters = adapters;
    this.writer = writer;
    this.events = events;
    this.clock = clock;
  }

  @Override
  public Result reconcile(HorizontalPodAutoscaler autoscaler) {
    Key key = Kinds.AUTOSCALER.metadata(autoscaler).key();
    Progress progress = track(key, autoscaler);
    Optional<Target> restored = restorer.restoreIfDue(key, autoscaler);
    if (cadence.isDue(progress.turn, clock.instant())) {
      looks
          .advance(key, autoscaler, progress, restored)
          .ifPresent(finding -> conclude(key, autoscaler, progress, finding));
    }
    publish(autoscaler, progress);
    return next(progress).or(guard.nextRestore(TargetRef.of(autoscaler)));
  }

  private Result next(Progress progress) {
    Progress.Look look = progress.look;
    if (look == null) {
      return Result.againAt(progress.turn.due());
    }
    return look.replies().isDone() ? Result.againAt(clock.instant().plus(POLL)) : Result.done();
  }

  private Progress track(Key key, HorizontalPodAutoscaler autoscaler) {
    Instant now = clock.instant();
    Progress progress = tracked.get(key);
    if (progress == null || !hasSameTarget(progress.declared, autoscaler)) {
      HorizontalPodAutoscalerStatus status = autoscaler.getStatus();
      Cadence.Turn turn =
          progress == null && status.getConditionsCount() > 0
              ? cadence.takenOver(Timestamps.read(status.getLastScaleTime()), now)
              : cadence.atOnce(now);
      forget(key);
      progress = new Progress(autoscaler, turn);
      tracked.put(key, progress);
    } else if (!progress.declared.getSpec().equals(autoscaler.getSpec())) {
      progress.declared = autoscaler;
      progress.turn = cadence.atOnce(now);
      progress.look = null;
    }
    return progress;
  }

  private static boolean hasSameTarget(
      HorizontalPodAutoscaler before, HorizontalPodAutoscaler after) {
    return before.getMetadata().getUid().equals(after.getMetadata().getUid())
        && TargetRef.of(before).equals(TargetRef.of(after));
  }

  private void conclude(
      Key key, HorizontalPodAutoscaler autoscaler, Progress progress, Looks.Finding finding) {
    progress.look = null;
    Verdict verdict = finding.verdict();
    boolean mayHaveScaled = false;
    if (verdict.rescales()) {
      Target target = finding.target().orElseThrow();
      int desired = verdict.desired().orElseThrow();
      try {
        guard.expect(target, desired);
        if (targets.resize(target, desired).isEmpty()) {
          // The verdict was about a size that the target no longer has.
          progress.turn = cadence.atOnce(clock.instant().plus(POLL));
          return;
        }
        progress.history = progress.history.scaled(desired - target.replicas(), clock.instant());
        events.normal(Kinds.AUTOSCALER, autoscaler, "SuccessfulRescale", verdict.announcement());
        verdict = verdict.carriedOut();
        mayHaveScaled = true;
      } catch (ApiException e) {
        verdict = verdict.refused(e.getMessage());
        mayHaveScaled = e.isTransient();
      }
    }
    Instant now = clock.instant();
    if (mayHaveScaled) {
      progress.turn = cadence.afterScaling(now);
    } else if (verdict.warnings().isEmpty() && looks.mayBeBrisk(autoscaler)) {
      progress.turn = cadence.briskTick(key.namespace(), now);
    } else {
      progress.turn = cadence.tick(key.namespace(), now);
    }
    verdict
        .warnings()
        .forEach(it -> events.warning(Kinds.AUTOSCALER, autoscaler, it.reason(), it.message()));

    var old = Objects.requireNonNullElse(progress.unwritten, autoscaler.getStatus());
    var status = Statuses.after(old, verdict, progress.said, now);
    long generation = autoscaler.getMetadata().getGeneration();
    progress.unwritten =
        generation > 0 ? status.toBuilder().setObservedGeneration(generation).build() : status;
    progress.said = verdict.conditions();
  }

  private void publish(HorizontalPodAutoscaler autoscaler, Progress progress) {
    HorizontalPodAutoscalerStatus status = progress.unwritten;
    if (status == null) {
      return;
    }
    HorizontalPodAutoscaler stored =
        Statuses.pace(autoscaler.getStatus(), status)
            .map(pace ->
                writer.updateStatus(
                    Kinds.AUTOSCALER,
                    autoscaler,
                    autoscaler.toBuilder().setStatus(status).build(),
                    pace))
            .orElse(autoscaler);
    if (!stored.equals(autoscaler) || Statuses.pace(stored.getStatus(), status).isEmpty()) {
      progress.unwritten = null;
    }
  }

  @Override
  public void forget(Key key) {
    Progress progress = tracked.remove(key);
    if (progress != null) {
      looks.forget(key, progress.declared);
    }
  }

  @Override
  public void stop() {
    adapters.stop();
  }
}
