package dev.ballast.replicaset;

import dev.ballast.api.object.Pod;
import dev.ballast.support.FailedPodBackoff;
import io.kubernetes.client.proto.V1.PodTemplateSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A set's pods that failed at once, and the wait before they are replaced. Only their replacements
 * wait, and only while no pod succeeds: one bad node among good ones must not slow a rollout.
 *
 * @param template what the failed pods were made from
 * @param failed the UIDs of the failures that are accounted for
 * @param ready the UIDs of the successes that are accounted for
 * @param retries how many more rounds of failures are replaced at once
 * @param pods how many replacements the wait holds back
 */
record FailedPods(
    PodTemplateSpec template,
    Set<String> failed,
    Set<String> ready,
    int retries,
    FailedPodBackoff backoff,
    int pods) {
  private static final int RETRIES = 2;

  /** With half of the nodes bad, one pod in a thousand has to wait. */
  private static final int RETRIES_AFTER_A_SUCCESS = 10;

  static FailedPods none(PodTemplateSpec template) {
    return new FailedPods(template, Set.of(), Set.of(), RETRIES, FailedPodBackoff.NONE, 0);
  }

  /** Takes in the set's pods as they are now. Empty once there is nothing to remember. */
  Optional<FailedPods> next(
      PodTemplateSpec current, Collection<Pod> owned, Duration longest, Instant now) {
    Set<String> nowFailed = uids(owned, pod -> failedAtOnce(pod, now));
    if (!longest.isPositive() || (nowFailed.isEmpty() && backoff.hasLapsed(now))) {
      return Optional.empty();
    }
    Set<String> nowReady = uids(owned, pod -> pod.isActive() && pod.ready());
    boolean succeeded = !ready.containsAll(nowReady);
    if (succeeded || !current.equals(template)) {
      int free = succeeded ? RETRIES_AFTER_A_SUCCESS : RETRIES;
      return Optional.of(
          new FailedPods(current, nowFailed, nowReady, free, FailedPodBackoff.NONE, 0));
    }
    int fresh = (int) nowFailed.stream().filter(uid -> !failed.contains(uid)).count();
    if (fresh == 0 || backoff.isWaiting(now)) {
      return Optional.of(
          new FailedPods(current, nowFailed, nowReady, retries, backoff, pods + fresh));
    }
    FailedPodBackoff wait =
        retries > 0 ? new FailedPodBackoff(Duration.ZERO, now) : backoff.afterFailure(longest, now);
    return Optional.of(
        new FailedPods(current, nowFailed, nowReady, Math.max(0, retries - 1), wait, fresh));
  }

  int withheld(Instant now) {
    return backoff.isWaiting(now) ? pods : 0;
  }

  private static Set<String> uids(Collection<Pod> pods, Predicate<Pod> test) {
    return pods.stream().filter(test).map(pod -> pod.metadata().uid()).collect(Collectors.toSet());
  }

  // A pod that is being deleted ends as Failed or Succeeded too, through no fault of its own.
  private static boolean failedAtOnce(Pod pod, Instant now) {
    return pod.isFinished()
        && !pod.metadata().isDeleting()
        && FailedPodBackoff.failedAtOnce(pod.metadata().created(), now);
  }
}
