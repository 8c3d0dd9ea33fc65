package dev.ballast.batch.job;

import dev.ballast.api.client.ApiException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The pods that a Job may have, though no reply or watch has shown them. The writer keeps such a
 * pod from being made twice. This keeps its Job from finishing while it may yet run.
 */
final class UnansweredCreates {
  /** The API server gives up on a create after 34 s. */
  static final Duration SERVER_TIMEOUT = Duration.ofSeconds(35);

  private Set<String> known = Set.of();
  private int unseen;
  private Instant deadline = Instant.EPOCH;

  /** Whether the pod may have been stored. A webhook that fails does so before that. */
  static boolean leavesDoubt(ApiException error) {
    return (error.code() == 0 || error.code() >= 500)
        && !error.getMessage().contains("failed calling webhook")
        && !error.getMessage().startsWith("admission webhook");
  }

  /**
   * Notes a run of creates of which some were not answered.
   *
   * @param before the Job's pods before the run
   * @param possible how many of its creates worked, or may have
   */
  void add(List<JobPod> before, int possible, Instant now) {
    known = uids(before);
    unseen = Math.max(unseen, possible); // A later run tries the same names first.
    deadline = now.plus(SERVER_TIMEOUT);
  }

  /** Each pod that is new to the cache answers one create. */
  void observe(List<JobPod> pods) {
    if (unseen > 0) {
      unseen -= (int) pods.stream().filter(pod -> !known.contains(pod.uid())).count();
      known = unseen > 0 ? uids(pods) : Set.of();
    }
  }

  /** Settles the rest by a fresh list made after the {@link #deadline}, if the cache is as new. */
  void settle(List<JobPod> listed, Instant now) {
    if (listed.stream().filter(JobPod::isTracked).map(JobPod::uid).allMatch(known::contains)) {
      unseen = 0;
      known = Set.of();
    } else {
      deadline = now.plus(SERVER_TIMEOUT);
    }
  }

  /** When the server will have given up on them; empty if there are none. */
  Optional<Instant> deadline() {
    return unseen > 0 ? Optional.of(deadline) : Optional.empty();
  }

  private static Set<String> uids(List<JobPod> pods) {
    return pods.stream().map(JobPod::uid).collect(Collectors.toSet());
  }
}
