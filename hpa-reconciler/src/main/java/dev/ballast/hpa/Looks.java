package dev.ballast.hpa;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.SelectorIndex;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Pod;
import dev.ballast.api.object.Selector;
import dev.ballast.api.queue.WorkQueue;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscaler;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import javax.inject.Inject;

/**
 * Takes one look at a target and its metrics, in two halves: the first starts the queries, and
 * their replies wake the autoscaler for the second.
 */
final class Looks {
  private final Targets targets;
  private final Queries queries;
  private final SelectorIndex selectors = new SelectorIndex();
  private final Guard guard;
  private final Cache<Pod> pods;
  private final WorkQueue queue;
  private final Settings settings;
  private final InstantSource clock;

  /** A verdict, and the target that it is about, if there is one. */
  record Finding(Optional<Target> target, Verdict verdict) {
    Finding(Target target, Verdict verdict) {
      this(Optional.of(target), verdict);
    }
  }

  @Inject
  Looks(
      Targets targets,
      Queries queries,
      Guard guard,
      Caches caches,
      WorkQueue queue,
      Settings settings,
      InstantSource clock) {
    this.targets = targets;
    this.queries = queries;
    this.guard = guard;
    this.pods = caches.of(Kinds.POD);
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
      Key key, HorizontalPodAutoscaler autoscaler, Progress progress, Optional<Target> restored) {
    Progress.Look look = progress.look;
    if (look == null) {
      return begin(key, autoscaler, progress, restored);
    }
    Target target = restored.or(() -> targets.cached(look.target().ref())).orElse(look.target());
    progress.look = new Progress.Look(target, look.selector(), look.replies());
    if (!look.replies().isDone() || (restored.isEmpty() && guard.contests(target))) {
      return Optional.empty();
    }
    Verdict verdict =
        Verdict.byRange(autoscaler.getSpec(), target.replicas())
            .orElseGet(() -> weigh(key, autoscaler, progress, target, look));
    return Optional.of(new Finding(target, verdict));
  }

  private Optional<Finding> begin(
      Key key, HorizontalPodAutoscaler autoscaler, Progress progress, Optional<Target> restored) {
    Target target;
    try {
      target = restored.orElseGet(() -> targets.find(autoscaler));
    } catch (ApiException | IllegalArgumentException e) {
      selectors.remove(key);
      return Optional.of(
          new Finding(Optional.empty(), Verdict.noTarget(String.valueOf(e.getMessage()))));
    }
    Optional<Verdict> byRange = Verdict.byRange(autoscaler.getSpec(), target.replicas());
    if (byRange.isPresent() && !guard.contests(target)) {
      return Optional.of(new Finding(target, byRange.get()));
    }
    Selector selector;
    try {
      selector = selector(target);
    } catch (IllegalArgumentException e) {
      selectors.remove(key);
      var cause =
          new Warning(
              "InvalidSelector", "the target's /scale has no usable selector: " + e.getMessage());
      return Optional.of(new Finding(target, Verdict.badSelector(target.replicas(), cause)));
    }
    selectors.put(key, selector);
    var replies = queries.start(autoscaler, selector, progress.turn.since());
    progress.look = new Progress.Look(target, selector, replies);
    var _ = replies.thenRun(() -> queue.add(key));
    return Optional.empty();
  }

  private static Selector selector(Target target) {
    if (target.scale().selector().isBlank()) {
      throw new IllegalArgumentException("it is empty");
    }
    return Selector.parse(target.scale().selector());
  }

  private Verdict weigh(
      Key key,
      HorizontalPodAutoscaler autoscaler,
      Progress progress,
      Target target,
      Progress.Look look) {
    // In a fixed order, so that a message keeps naming the same pod.
    List<Pod> selected =
        pods.matching(key.namespace(), look.selector()).stream()
            .sorted(Comparator.comparing(pod -> pod.metadata().name()))
            .toList();
    List<String> rivals = rivals(key, selected);
    if (!rivals.isEmpty()) {
      String message =
          "its pods (%s) are also selected by the autoscaler %s: keep one of them"
              .formatted(look.selector(), String.join(", ", rivals));
      return Verdict.badSelector(target.replicas(), new Warning("AmbiguousSelector", message));
    }
    Instant now = clock.instant();
    Demand demand =
        Demand.of(
            autoscaler.getSpec(), target.scale(), selected, look.replies().join(), settings, now);
    Optional<String> trouble = pods.trouble();
    if (trouble.isPresent()) {
      // Too few pods in the cache would ask for too few replicas.
      demand =
          demand.doubted(new Warning("FailedListPods", "pods cannot be read: " + trouble.get()));
    }
    Decision decision =
        Decision.of(autoscaler, target.replicas(), demand, progress.history, settings, now);
    progress.history = decision.history();
    return decision.verdict();
  }

  /** The other autoscalers that select any of these pods, and would fight over them. */
  private List<String> rivals(Key key, List<Pod> selected) {
    return selected.stream()
        .map(pod -> pod.metadata().labels())
        .distinct()
        .flatMap(labels -> selectors.selecting(key.namespace(), labels).stream())
        .filter(other -> !other.equals(key))
        .map(Key::name)
        .distinct()
        .sorted()
        .toList();
  }

  /** Whether looking again between two periods needs no request of the autoscaler's own. */
  boolean mayBeBrisk(HorizontalPodAutoscaler autoscaler) {
    return queries.areBrisk(autoscaler) && targets.cached(TargetRef.of(autoscaler)).isPresent();
  }

  /** Drops what is remembered of an autoscaler's target. */
  void forget(Key key, HorizontalPodAutoscaler autoscaler) {
    selectors.remove(key);
    guard.forget(TargetRef.of(autoscaler));
  }
}
