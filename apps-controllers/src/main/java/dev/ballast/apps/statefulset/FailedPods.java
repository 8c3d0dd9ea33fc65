package dev.ballast.apps.statefulset;

import dev.ballast.api.Result;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Pod;
import dev.ballast.support.FailedPodBackoff;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * One set's back-off for pods that fail at once, as when a node rejects them. The failed pod stays
 * during its ordinal's wait, so its reason can be read, and deleting it ends the wait.
 */
final class FailedPods {
  private record Failure(String uid, FailedPodBackoff backoff) {}

  private final Duration longest;
  private final Map<String, Failure> byName = new HashMap<>();
  private String revision = "";

  FailedPods(Duration longest) {
    this.longest = longest;
  }

  /**
   * Takes in the pods as they are, and tells {@code onFailure} of each new failure and its wait.
   */
  void observe(Replicas replicas, BiConsumer<Pod, Duration> onFailure) {
    Instant now = replicas.now();
    if (!revision.equals(replicas.update())) {
      revision = replicas.update();
      byName.clear();
    }
    byName.values().removeIf(it -> it.backoff().hasLapsed(now));
    for (Pod pod : replicas.wanted().values()) {
      Metadata metadata = pod.metadata();
      Failure last = byName.getOrDefault(metadata.name(), new Failure("", FailedPodBackoff.NONE));
      if (Replicas.isReady(pod)) {
        byName.remove(metadata.name());
      } else if (failedAtOnce(pod, now) && !last.uid().equals(metadata.uid())) {
        FailedPodBackoff next = last.backoff().afterFailure(longest, now);
        byName.put(metadata.name(), new Failure(metadata.uid(), next));
        onFailure.accept(pod, next.delay());
      }
    }
  }

  boolean isBackingOff(Pod pod, Instant now) {
    Failure failure = byName.get(pod.metadata().name());
    return failure != null
        && failure.uid().equals(pod.metadata().uid())
        && failure.backoff().isWaiting(now);
  }

  /** When the next wait ends. */
  Result nextEnd(Instant now) {
    return byName.values().stream()
        .map(Failure::backoff)
        .filter(it -> it.isWaiting(now))
        .map(it -> Result.againAt(it.until()))
        .reduce(Result.done(), Result::or);
  }

  private static boolean failedAtOnce(Pod pod, Instant now) {
    return pod.isFinished()
        && !pod.metadata().isDeleting()
        && FailedPodBackoff.failedAtOnce(pod.metadata().created(), now);
  }
}
