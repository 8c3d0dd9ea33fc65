package dev.ballast.batch.job;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The results that a Job's status has yet to take in, and so the pods that may be released.
 *
 * @param failures to be listed. When the Job fails, so does every pod that is still running.
 * @param held failures that stay unlisted, and keep their finalizer, until they are replaced
 */
record Uncounted(Tally tally, boolean ending, List<JobPod> failures, Collection<JobPod> held) {
  static Uncounted of(Tally tally, Optional<Ending> ending) {
    boolean retries = ending.isEmpty() && !tally.job().metadata().isDeleting();
    Map<Integer, JobPod> held = retries ? tally.awaitingRetry() : Map.of();
    Stream<JobPod> failed =
        ending.filter(it -> !it.success()).isPresent()
            ? tally.pods().stream().filter(pod -> tally.isUnlisted(pod) && !pod.hasSucceeded())
            : tally.newFailures().stream();
    List<JobPod> failures =
        failed.filter(pod -> !tally.isIgnored(pod) && !pod.equals(held.get(pod.index()))).toList();
    return new Uncounted(tally, ending.isPresent(), failures, held.values());
  }

  /** The tracked pods whose results the server's copy of the Job has, or will never need. */
  static List<JobPod> releasable(Tally stored) {
    Uncounted uncounted = of(stored, Ending.recordedIn(stored.job()));
    Set<String> needed =
        Stream.of(stored.newSuccesses(), uncounted.failures, uncounted.held)
            .flatMap(Collection::stream)
            .map(JobPod::uid)
            .collect(Collectors.toSet());
    return stored.pods().stream()
        .filter(pod -> pod.isTracked() && !needed.contains(pod.uid()) && uncounted.isOver(pod))
        .toList();
  }

  private boolean isOver(JobPod pod) {
    return pod.isFinished()
        || tally.hasFailed(pod)
        || tally.job().metadata().isDeleting()
        || (ending && pod.isTerminating());
  }
}
