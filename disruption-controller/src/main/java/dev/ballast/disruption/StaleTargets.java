package dev.ballast.disruption;

import dev.ballast.api.Loops;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Pod;
import dev.ballast.api.queue.WorkQueue;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.inject.Inject;
import org.jspecify.annotations.Nullable;

/** Sets a pod's {@code DisruptionTarget} condition to false when no deletion has followed it. */
final class StaleTargets implements Reconciler<Key> {
  private final Cache<Pod> pods;
  private final Writer writer;
  private final InstantSource clock;

  @Inject
  StaleTargets(Caches caches, Writer writer, InstantSource clock) {
    this.pods = caches.of(Kinds.POD);
    this.writer = writer;
    this.clock = clock;
  }

  /** Adds its loop. Such pods are rare, so only they are queued. */
  void addTo(Loops loops) {
    WorkQueue queue = loops.keyed("stale_pod_disruption", this);
    pods.onChange(change -> {
      Optional<Instant> due = dueAt(change.after());
      if (due.isPresent() && !due.equals(dueAt(change.before()))) {
        queue.add(change.latest().metadata().key());
      }
    });
  }

  @Override
  public Result reconcile(Key key) {
    return pods.get(key)
        .flatMap(pod -> dueAt(pod).map(due -> clearIfDue(pod, due)))
        .orElse(Result.done());
  }

  /** When the pod's condition goes stale; empty if it has none, or a kubelet is acting on it. */
  static Optional<Instant> dueAt(@Nullable Pod pod) {
    return Optional.ofNullable(pod)
        .filter(Pod::isActive)
        .map(Pod::disruption)
        .filter(it -> !it.reason().equals("TerminationByKubelet"))
        .map(it -> it.since().plus(Budget.EVICTION_TIMEOUT));
  }

  private Result clearIfDue(Pod pod, Instant due) {
    if (clock.instant().isBefore(due)) {
      return Result.againAt(due);
    }
    try {
      writer.patch(Kinds.POD, pod.metadata().key(), cleared(pod));
    } catch (ApiException e) {
      if (!e.isNotFound()) {
        throw e;
      }
    }
    return Result.done();
  }

  private Patch cleared(Pod pod) {
    var condition =
        Map.of(
            "type",
            "DisruptionTarget",
            "status",
            "False",
            "reason",
            "",
            "message",
            "",
            "lastTransitionTime",
            clock.instant().truncatedTo(ChronoUnit.SECONDS));
    return Patch.strategic(
            Map.of(
                "metadata", Map.of("resourceVersion", pod.metadata().version()),
                "status", Map.of("conditions", List.of(condition))))
        .on("status");
  }
}
