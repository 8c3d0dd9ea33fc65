package dev.ballast.hpa;

import dev.ballast.api.Events;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Timestamps;
import dev.ballast.hpa.guard.Guard;
import dev.ballast.hpa.guard.Restorer;
import dev.ballast.hpa.metrics.Adapters;
import dev.ballast.hpa.metrics.Cadence;
import dev.ballast.hpa.scaling.ScaleOutcome;
import dev.ballast.hpa.scaling.Statuses;
import dev.ballast.hpa.workload.Target;
import dev.ballast.hpa.workload.TargetRef;
import dev.ballast.hpa.workload.Targets;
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
 * Keeps each autoscaler's turn, carries out its outcomes and publishes its status. A reconcile out
 * of turn, as after a write of the status, reads no metrics and scales nothing.
 */
final class AutoscalerReconciler implements Reconciler<HorizontalPodAutoscaler> {
  private static final Duration POLL = Duration.ofMillis(500);

  private final Map<Key, AutoscalerState> tracked = new ConcurrentHashMap<>();
  private final MetricsEvaluator evaluator;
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
      MetricsEvaluator evaluator,
      Restorer restorer,
      Targets targets,
      Guard guard,
      Cadence cadence,
      Adapters adapters,
      Writer writer,
      Events events,
      InstantSource clock) {
    this.evaluator = evaluator;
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
    AutoscalerState state = track(key, autoscaler);
    Optional<Target> restored = restorer.restoreIfDue(key, autoscaler);
    if (cadence.isDue(state.turn, clock.instant())) {
      evaluator
          .advance(key, autoscaler, state, restored)
          .ifPresent(finding -> conclude(key, autoscaler, state, finding));
    }
    publish(autoscaler, state);
    return next(state).or(guard.nextRestore(TargetRef.of(autoscaler)));
  }

  private Result next(AutoscalerState state) {
    AutoscalerState.Look look = state.look;
    if (look == null) {
      return Result.againAt(state.turn.due());
    }
    return look.replies().isDone() ? Result.againAt(clock.instant().plus(POLL)) : Result.done();
  }

  private AutoscalerState track(Key key, HorizontalPodAutoscaler autoscaler) {
    Instant now = clock.instant();
    AutoscalerState state = tracked.get(key);
    if (state == null || !hasSameTarget(state.declared, autoscaler)) {
      HorizontalPodAutoscalerStatus status = autoscaler.getStatus();
      Cadence.Turn turn =
          state == null && status.getConditionsCount() > 0
              ? cadence.takenOver(Timestamps.read(status.getLastScaleTime()), now)
              : cadence.atOnce(now);
      forget(key);
      state = new AutoscalerState(autoscaler, turn);
      tracked.put(key, state);
    } else if (!state.declared.getSpec().equals(autoscaler.getSpec())) {
      state.declared = autoscaler;
      state.turn = cadence.atOnce(now);
      state.look = null;
    }
    return state;
  }

  private static boolean hasSameTarget(
      HorizontalPodAutoscaler before, HorizontalPodAutoscaler after) {
    return before.getMetadata().getUid().equals(after.getMetadata().getUid())
        && TargetRef.of(before).equals(TargetRef.of(after));
  }

  private void conclude(
      Key key,
      HorizontalPodAutoscaler autoscaler,
      AutoscalerState state,
      MetricsEvaluator.Finding finding) {
    state.look = null;
    ScaleOutcome outcome = finding.outcome();
    boolean mayHaveScaled = false;
    if (outcome.rescales()) {
      Target target = finding.target().orElseThrow();
      int desired = outcome.desired().orElseThrow();
      try {

        if (targets.resize(target, desired).isEmpty()) {
          // The outcome was about a size that the target no longer has.
          state.turn = cadence.atOnce(clock.instant().plus(POLL));
          return;
        }
        state.history = state.history.scaled(desired - target.replicas(), clock.instant());
        events.normal(Kinds.AUTOSCALER, autoscaler, "SuccessfulRescale", outcome.announcement());
        outcome = outcome.carriedOut();
        mayHaveScaled = true;
      } catch (ApiException e) {
        outcome = outcome.refused(e.getMessage());
        mayHaveScaled = e.isTransient();
      }
    }
    Instant now = clock.instant();
    state.turn = mayHaveScaled ? cadence.afterScaling(now) : cadence.tick(key.namespace(), now);
    outcome
        .warnings()
        .forEach(it -> events.warning(Kinds.AUTOSCALER, autoscaler, it.reason(), it.message()));

    var old = Objects.requireNonNullElse(state.unwritten, autoscaler.getStatus());
    var status = Statuses.after(old, outcome, state.said, now);
    long generation = autoscaler.getMetadata().getGeneration();
    state.unwritten =
        generation > 0 ? status.toBuilder().setObservedGeneration(generation).build() : status;
    state.said = outcome.conditions();
  }

  private void publish(HorizontalPodAutoscaler autoscaler, AutoscalerState state) {
    HorizontalPodAutoscalerStatus status = state.unwritten;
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
      state.unwritten = null;
    }
  }

  @Override
  public void forget(Key key) {
    AutoscalerState state = tracked.remove(key);
    if (state != null) {
      evaluator.forget(key, state.declared);
    }
  }

  @Override
  public void stop() {
    adapters.stop();
  }
}
