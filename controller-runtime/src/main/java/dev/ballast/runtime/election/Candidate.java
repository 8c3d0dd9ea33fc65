package dev.ballast.runtime.election;

import dev.ballast.runtime.connection.JsonApi;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One instance's moves in the election. It has no thread, and each {@link #step} is one attempt.
 *
 * <p>A leader stops at the renew deadline, counted from before its last renewal was sent. A standby
 * waits the longer lease duration, counted from after it saw that renewal. So two never overlap,
 * whatever the delays and whatever their clocks show.
 */
final class Candidate {
  private static final Logger log = LoggerFactory.getLogger(Candidate.class);

  private final String identity;
  private final ElectionOptions options;
  private final LeaseStore store;
  private final LeaderCallbacks office;
  private final LongSupplier nanoTime;
  private volatile @Nullable ObservedLease sighting;
  private volatile @Nullable Tenure tenure;
  private volatile boolean retiring;
  private volatile boolean mayHold;

  Candidate(
      String identity,
      ElectionOptions options,
      LeaseStore store,
      LeaderCallbacks office,
      LongSupplier nanoTime) {
    this.identity = identity;
    this.options = options;
    this.store = store;
    this.office = office;
    this.nanoTime = nanoTime;
  }

  boolean leads() {
    Tenure now = tenure;
    return now != null && now.lasts();
  }

  /** Renews, acquires or observes, and returns how long to wait before the next step. */
  Duration step() throws IOException {
    try {
      ObservedLease known = sighting;
      if (known != null
          && leads()
          && known.lease().holder().equals(identity)
          && claim(known.lease())) {
        return options.retryPeriod();
      }
      return contest(look());
    } finally {
      if (!leads()) {
        standDown("it was not renewed in time");
      }
    }
  }

  private Duration contest(ObservedLease seen) throws IOException {
    Lease lease = seen.lease();
    long now = nanoTime.getAsLong();
    if (lease.holder().equals(identity) || (!lease.exists() && leads())) {
      var _ = claim(lease);
      return options.retryPeriod();
    }
    standDown(lease.holder().isEmpty() ? "it was cleared" : lease.holder() + " holds it");
    if (seen.isLapsed(now)) {
      var _ = claim(lease);
      return options.retryPeriod();
    }
    return Duration.ofNanos(Math.min(seen.lapsesAt() - now, options.retryPeriod().toNanos()));
  }

  private ObservedLease look() throws IOException {
    ObservedLease before = sighting;
    ObservedLease seen = see(store.read());
    String holder = seen.lease().holder();
    mayHold = holder.equals(identity);
    if (!holder.isEmpty()
        && !mayHold
        && (before == null || !before.lease().holder().equals(holder))) {
      log.info("Standing by: {} holds Lease {}", holder, leaseName());
    }
    return seen;
  }

  private ObservedLease see(Lease lease) {
    ObservedLease before = sighting;
    long now = nanoTime.getAsLong();
    ObservedLease seen = before == null ? ObservedLease.first(lease, now) : before.then(lease, now);
    sighting = seen;
    return seen;
  }

  /** False if somebody else changed the Lease first. */
  private boolean claim(Lease lease) throws IOException {
    if (retiring && !leads()) {
      return false;
    }
    long requestedAt = nanoTime.getAsLong();
    mayHold = true;
    Optional<Lease> written = write(lease.heldBy(identity, options.leaseDuration(), Instant.now()));
    if (written.isPresent()) {
      see(written.get());
      lead(requestedAt, lease);
    }
    return written.isPresent();
  }

  private Optional<Lease> write(Lease next) throws IOException {
    try {
      return Optional.of(store.write(next));
    } catch (JsonApi.Refusal refusal) {
      if (refusal.code() == 409 || (refusal.code() == 404 && next.exists())) {
        return Optional.empty();
      }
      throw refusal;
    }
  }

  private synchronized void lead(long requestedAt, Lease before) {
    Tenure current = tenure;
    if (current != null) {
      current.renewed(requestedAt);
    }
    if (!leads() && !retiring) {
      standDown("it was not renewed in time");
      var next = new Tenure(nanoTime, options.renewDeadline(), requestedAt);
      tenure = next;
      log.info("Leading: acquired Lease {} as {}", leaseName(), identity);
      office.assume(next, before.lastVersions());
    }
  }

  private synchronized void standDown(String why) {
    Tenure ended = tenure;
    if (ended == null) {
      return;
    }
    ended.end();
    tenure = null;
    if (!retiring) {
      log.warn("Lost Lease {}: {}. Writes have stopped; standing by", leaseName(), why);
      var _ = office.resign(Duration.ZERO);
    }
  }

  /** Ends the office for good. Steps go on renewing meanwhile, but acquire nothing. */
  Optional<Map<String, Long>> retire(Duration grace) {
    Tenure last;
    synchronized (this) {
      retiring = true;
      last = tenure;
    }
    if (last == null) {
      return Optional.empty();
    }
    Optional<Map<String, Long>> versions = office.resign(grace);
    boolean unbroken = last.lasts();
    last.end();
    return versions.filter(_ -> unbroken);
  }

  /** Clears the Lease if it is ours. Call it after {@link #retire}. */
  void release(Optional<Map<String, Long>> versions) throws IOException {
    // A renewal that is still on its way can cost one attempt.
    for (int attempt = 0; mayHold && attempt < 3; attempt++) {
      Lease lease = store.read();
      if (!lease.holder().equals(identity)) {
        return;
      }
      if (write(lease.released(versions, Instant.now())).isPresent()) {
        log.info("Released Lease {}", leaseName());
        return;
      }
    }
  }

  String leaseName() {
    return options.namespace() + "/" + options.name();
  }
}
