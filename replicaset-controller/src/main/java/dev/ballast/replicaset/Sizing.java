package dev.ballast.replicaset;

import dev.ballast.api.Flags;
import dev.ballast.api.Peers;
import dev.ballast.api.Result;
import dev.ballast.api.object.Pod;
import dev.ballast.api.workload.ReplicasGuard;
import dev.ballast.api.workload.ReplicasGuard.Hold;
import dev.ballast.api.workload.ReplicasSource;
import dev.ballast.support.FailedPodBackoff;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import javax.inject.Inject;

/** How many pods a set gets now: its {@code replicas}, but for the guard and for back-off. */
final class Sizing {
  private final Peers peers;
  private final Duration longestBackoff;

  /**
   * The bounds on a set's active pods.
   *
   * @param least pods are created up to this
   * @param most pods are deleted down to this
   * @param held whether the guard set {@code replicas} aside
   * @param again when the bounds may change by themselves
   */
  record Size(int least, int most, boolean held, Result again) {}

  @Inject
  Sizing(Peers peers, Flags flags) {
    this.peers = peers;
    this.longestBackoff = flags.get(FailedPodBackoff.LONGEST);
  }

  Size of(PodSet set, SetMemory memory, List<Pod> owned, Instant now) {
    Optional<Hold> hold = review(set, memory, owned);
    int most = hold.map(Hold::replicas).orElse(set.replicas());
    Result again = hold.map(it -> Result.againAt(it.askAgainAt())).orElse(Result.done());
    FailedPods backoff = backoff(set, memory, owned, now);
    int withheld = backoff.withheld(now);
    return new Size(
        Math.max(0, most - withheld),
        most,
        hold.isPresent(),
        withheld == 0 ? again : again.or(Result.againAt(backoff.backoff().until())));
  }

  private Optional<Hold> review(PodSet set, SetMemory memory, List<Pod> owned) {
    Optional<ReplicasGuard> guard =
        set.rolloutKind().isPresent() ? Optional.empty() : peers.service(ReplicasGuard.class);
    if (guard.isEmpty()) {
      memory.actedOn = null;
      return Optional.empty();
    }
    int last = Objects.requireNonNullElseGet(memory.actedOn, () -> actedOnByTheCluster(set, owned));
    var workload =
        new ReplicasGuard.Workload(set.type(), set.metadata(), set.replicas(), last, set.author());
    Optional<Hold> hold = guard.get().review(workload, ReplicasSource.of(set.wholeMetadata()));
    memory.actedOn = hold.isPresent() ? last : set.replicas();
    return hold;
  }

  /** A held generation is never marked as observed, so this also works after a restart. */
  private static int actedOnByTheCluster(PodSet set, List<Pod> owned) {
    long observed = set.status().observedGeneration();
    if (observed == 0 || observed >= set.metadata().generation()) {
      return set.replicas();
    }
    int active = (int) owned.stream().filter(Pod::isActive).count();
    return Math.max(set.status().counts().replicas(), active);
  }

  private FailedPods backoff(PodSet set, SetMemory memory, List<Pod> owned, Instant now) {
    FailedPods none = FailedPods.none(set.template());
    Optional<FailedPods> next =
        Objects.requireNonNullElse(memory.failedPods, none)
            .next(set.template(), owned, longestBackoff, now);
    memory.failedPods = next.orElse(null);
    return next.orElse(none);
  }
}
