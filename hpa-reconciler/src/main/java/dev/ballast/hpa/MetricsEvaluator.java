package dev.ballast.hpa;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Pod;
import dev.ballast.api.object.Selector;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.hpa.guard.Guard;
import dev.ballast.hpa.metrics.Metric;
import dev.ballast.hpa.metrics.Queries;
import dev.ballast.hpa.scaling.Decision;
import dev.ballast.hpa.scaling.Demand;
import dev.ballast.hpa.scaling.PodLevelRequests;
import dev.ballast.hpa.scaling.ScaleOutcome;
import dev.ballast.hpa.scaling.Warning;
import dev.ballast.hpa.workload.SelectedPods;
import dev.ballast.hpa.workload.Target;
import dev.ballast.hpa.workload.TargetRef;
import dev.ballast.hpa.workload.Targets;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscaler;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import javax.inject.Inject;

/**
 * Takes one look at a target and its metrics, in two halves: the first starts the queries, and
 * their replies wake the autoscaler for the second.
 */
final class MetricsEvaluator {
  private static final int WORKLOADS_NAMED = 3;

  private final Targets targets;
  private final Queries queries;

  private final Guard guard;
  private final SelectedPods pods;
  private final PodLevelRequests podLevel;
  private final WorkQueue queue;
  private final Settings settings;
  private final InstantSource clock;

  /** An outcome, and the target that it is about, if there is one. */
  record Finding(Optional<Target> target, ScaleOutcome outcome) {
    Finding(Target target, ScaleOutcome outcome) {
      this(Optional.of(target), outcome);
    }
  }

  @Inject
  MetricsEvaluator(
      Targets targets,
      Queries queries,
      Guard guard,
      SelectedPods pods,
      PodLevelRequests podLevel,
      WorkQueue queue,
      Settings settings,
      InstantSource clock) {
    this.targets = targets;
    this.queries = queries;
    this.guard = guard;
    this.pods = pods;
    this.podLevel = podLevel;
    this.queue = queue;
    this.settings = settings;
    this.clock = clock;
  }

  /**
   * Goes as far as it can without waiting; empty while it waits for metrics or for the guard.
   *
   * @param restored the target, if the guard has just put its size back
   */
  Optional<Finding> advance(
      Key key,
      HorizontalPodAutoscaler autoscaler,
      AutoscalerState state,
      Optional<Target> restored) {
    AutoscalerState.Look look = state.look;
    if (look == null) {
      return begin(key, autoscaler, state, restored);
    }
    Target target = restored.or(() -> targets.cached(look.target().ref())).orElse(look.target());
    state.look = new AutoscalerState.Look(target, look.selector(), look.replies());
    if (!look.replies().isDone() || (restored.isEmpty() && guard.contests(target))) {
      return Optional.empty();
    }
    return ScaleOutcome.byRange(autoscaler.getSpec(), target.replicas())
        .or(() -> weigh(key, autoscaler, state, target, look))
        .map(outcome -> new Finding(target, outcome));
  }

  private Optional<Finding> begin(
      Key key,
      HorizontalPodAutoscaler autoscaler,
      AutoscalerState state,
      Optional<Target> restored) {
    Target target;
    try {
      target = restored.orElseGet(() -> targets.find(autoscaler));
    } catch (ApiException | IllegalArgumentException e) {
      pods.forget(key);
      return Optional.of(
          new Finding(Optional.empty(), ScaleOutcome.noTarget(String.valueOf(e.getMessage()))));
    }
    Optional<ScaleOutcome> byRange = ScaleOutcome.byRange(autoscaler.getSpec(), target.replicas());
    if (byRange.isPresent() && !guard.contests(target)) {
      return Optional.of(new Finding(target, byRange.get()));
    }
    Selector selector;
    try {
      selector = selector(target);
    } catch (IllegalArgumentException e) {
      pods.forget(key);
      var cause =
          new Warning(
              "InvalidSelector", "the target's /scale has no usable selector: " + e.getMessage());
      return Optional.of(new Finding(target, ScaleOutcome.badSelector(target.replicas(), cause)));
    }
    pods.select(key, selector);
    var replies = queries.start(autoscaler, selector, state.turn.since());
    state.look = new AutoscalerState.Look(target, selector, replies);
    var _ = replies.thenRun(() -> queue.add(key));
    return Optional.empty();
  }

  private static Selector selector(Target target) {
    if (target.scale().selector().isBlank()) {
      throw new IllegalArgumentException("it is empty");
    }
    return Selector.parse(target.scale().selector());
  }

  private Optional<ScaleOutcome> weigh(
      Key key,
      HorizontalPodAutoscaler autoscaler,
      AutoscalerState state,
      Target target,
      AutoscalerState.Look look) {
    Optional<String> trouble = pods.trouble();
    List<Pod> matching = pods.of(key, look.selector());
    Optional<List<Pod>> completed = podLevel.completed(matching);
    if (completed.isEmpty() && trouble.isEmpty()) {
      return Optional.empty();
    }
    List<Pod> selected = completed.orElse(matching);
    List<String> rivals = pods.rivals(key, selected);
    if (!rivals.isEmpty()) {
      String message =
          "its pods (%s) are also selected by the autoscaler %s: keep one of them"
              .formatted(look.selector(), String.join(", ", rivals));
      return Optional.of(
          ScaleOutcome.badSelector(target.replicas(), new Warning("AmbiguousSelector", message)));
    }
    Instant now = clock.instant();
    Demand demand =
        Demand.of(
            autoscaler.getSpec(), target.scale(), selected, look.replies().join(), settings, now);
    if (trouble.isPresent()) {
      // Too few pods in the cache would ask for too few replicas.
      demand =
          demand.doubted(new Warning("FailedListPods", "pods cannot be read: " + trouble.get()));
    }
    Decision decision =
        Decision.of(autoscaler, target.replicas(), demand, state.history, settings, now);
    state.history = decision.history();
    return Optional.of(
        foreignPods(autoscaler, target, selected)
            .map(decision.outcome()::warning)
            .orElse(decision.outcome()));
  }

  // Some rely on a wide selector, so those pods still count.
  private Optional<Warning> foreignPods(
      HorizontalPodAutoscaler autoscaler, Target target, List<Pod> selected) {
    boolean podsCount =
        Metric.of(autoscaler.getSpec()).stream().anyMatch(it -> it.isPerPod() || it.isTotal());
    List<String> others = podsCount ? pods.otherWorkloads(target, selected) : List.of();
    if (others.isEmpty()) {
      return Optional.empty();
    }
    int named = Math.min(others.size(), WORKLOADS_NAMED);
    String message =
        "the selector of %s (%s) also matches the pods of %s%s, and they count towards its size"
            .formatted(
                target.ref(),
                target.scale().selector(),
                String.join(", ", others.subList(0, named)),
                named < others.size() ? " and others" : "");
    return Optional.of(new Warning("ForeignPods", message));
  }

  /** Drops what is remembered of an autoscaler's target. */
  void forget(Key key, HorizontalPodAutoscaler autoscaler) {
    pods.forget(key);
    guard.forget(TargetRef.of(autoscaler));
  }
}
