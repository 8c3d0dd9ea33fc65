package dev.ballast.hpa.guard;

import dev.ballast.api.workload.ReplicasGuard;
import java.time.Duration;
import java.time.Instant;

/**
 * A cut that the guard has refused.
 *
 * @param workload the workload, as its controller last showed it
 * @param manager whose manifest made the cut
 * @param since when the hold began
 * @param restoreAt when next to try putting the size back
 * @param obstacle why the last try failed
 */
record Dispute(
    ReplicasGuard.Workload workload,
    String manager,
    Phase phase,
    Instant since,
    Instant restoreAt,
    String obstacle) {
  /** Time for the rest of a release, which may delete the autoscaler, to arrive. */
  static final Duration GRACE = Duration.ofSeconds(5);

  static final Duration PATIENCE = Duration.ofSeconds(30);

  /** How far a dispute has come. */
  enum Phase {
    /** The size has yet to be put back. */
    HELD,
    /** It was put back, but the workload's controller has not seen that. */
    RESTORED,
    /** It could not be put back, and the cut is obeyed. */
    CONCEDED
  }

  static Dispute open(ReplicasGuard.Workload workload, String manager, Instant now) {
    return new Dispute(
        workload, manager, Phase.HELD, now, now.plus(GRACE), "the autoscaler did not get to it");
  }

  /** The dispute once the controller shows {@code seen}, which is again a refused cut. */
  Dispute reviewed(ReplicasGuard.Workload seen, String by, Instant now) {
    boolean over =
        switch (phase) {
          case HELD -> false;
          // A newer generation means that the count was reset once more.
          case RESTORED -> seen.metadata().generation() > workload.metadata().generation();
          case CONCEDED -> seen.replicas() != workload.replicas();
        };
    if (over) {
      return open(seen, by, now);
    }
    if (phase != Phase.HELD) {
      return this;
    }
    Phase next = now.isBefore(since.plus(PATIENCE)) ? Phase.HELD : Phase.CONCEDED;
    return new Dispute(seen, by, next, since, restoreAt, obstacle);
  }

  Dispute restored() {
    return new Dispute(workload, manager, Phase.RESTORED, since, restoreAt, obstacle);
  }

  Dispute postponed(String cause, Instant until) {
    return new Dispute(workload, manager, phase, since, until, cause);
  }

  /** Who did what, for an event. */
  String describe() {
    return "%s lowered replicas from %d to %d"
        .formatted(manager, workload.actedOn(), workload.replicas());
  }
}
