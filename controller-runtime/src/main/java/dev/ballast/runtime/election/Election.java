package dev.ballast.runtime.election;

import dev.ballast.runtime.connection.Connection;
import dev.ballast.runtime.connection.JsonApi;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Competes for a Lease until it is stopped.
 *
 * <ul>
 *   <li>At most one instance has a {@link Tenure} that lasts.
 *   <li>A leader that loses the Lease becomes a standby, and may lead again.
 *   <li>A standby watches the Lease, so it takes a released one at once.
 *   <li>A stop ends the writes, and only then releases the Lease.
 * </ul>
 */
public final class Election {
  private static final Logger log = LoggerFactory.getLogger(Election.class);
  private static final Duration RELEASE_DEADLINE = Duration.ofSeconds(2);
  private static final Duration STUCK = Duration.ofMinutes(2);

  private final ElectionOptions options;
  private final LeaseStore store;
  private final Candidate candidate;
  private final Semaphore holderChanged = new Semaphore(0);
  // Virtual threads are not time-sliced, and busy reconciles must not delay a renewal.
  private final Thread campaign =
      Thread.ofPlatform().daemon().name("election").unstarted(this::campaign);
  private final Thread watch = Thread.ofVirtual().name("election-watch").unstarted(this::watch);
  private volatile boolean stopped;
  private volatile long attemptedAt = System.nanoTime();
  private volatile long answeredAt = System.nanoTime();
  private String lastProblem = "";
  private String watchedHolder = "";

  /** Prepares an election, which {@link #start} begins. */
  public Election(Connection connection, ElectionOptions options, LeaderCallbacks office) {
    this.options = options;
    // One request that hangs must leave time for another.
    Duration deadline = Duration.ofMillis(Math.max(2000, options.renewDeadline().toMillis() / 2));
    store = new RemoteLease(connection, options.namespace(), options.name(), deadline);
    candidate =
        new Candidate(
            hostname() + "_" + UUID.randomUUID(), options, store, office, System::nanoTime);
  }

  public void start() {
    attemptedAt = System.nanoTime();
    answeredAt = attemptedAt;
    campaign.start();
    watch.start();
  }

  /** The Lease's name, without its namespace. */
  public String leaseName() {
    return options.name();
  }

  public boolean leads() {
    return candidate.leads();
  }

  /** Whether attempts are still being made, with or without success. */
  public boolean isAlive() {
    return campaign.getState() == Thread.State.NEW
        || !older(attemptedAt, options.leaseDuration().plus(STUCK));
  }

  /** Whether the Lease could be read or written lately, so that this instance is able to lead. */
  public boolean reachesLease() {
    return !older(answeredAt, options.leaseDuration());
  }

  /** Waits up to {@code grace} for writes in flight, then releases the Lease. */
  public void stop(Duration grace) {
    Optional<Map<String, Long>> versions = candidate.retire(grace);
    stopped = true;
    holderChanged.release();
    var release =
        new FutureTask<>(() -> {
          candidate.release(versions);
          return true;
        });
    Thread.ofVirtual().name("election-release").start(release);
    try {
      var _ = release.get(RELEASE_DEADLINE.toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException | TimeoutException e) {
      log.warn(
          "Could not release Lease {}; it lapses in {} s",
          candidate.leaseName(),
          options.leaseDuration().toSeconds());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      release.cancel(true);
      watch.interrupt();
    }
  }

  private void campaign() {
    try {
      while (!stopped) {
        var _ = holderChanged.tryAcquire(attempt().toNanos(), TimeUnit.NANOSECONDS);
        holderChanged.drainPermits();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Duration attempt() {
    attemptedAt = System.nanoTime();
    try {
      Duration wait = candidate.step();
      answeredAt = System.nanoTime();
      lastProblem = "";
      return wait;
    } catch (IOException | RuntimeException e) {
      String problem = e instanceof IOException ? String.valueOf(e.getMessage()) : e.toString();
      if (!problem.equals(lastProblem) && !stopped) {
        log.warn("Cannot use Lease {}, and will keep trying: {}", candidate.leaseName(), problem);
      }
      lastProblem = problem;
      return options.retryPeriod().minusNanos(System.nanoTime() - attemptedAt);
    }
  }

  private void watch() {
    try {
      while (!stopped) {
        Thread.sleep(watchOnce());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  // The watch only hastens a step. Every decision rests on a fresh read or a conditional write.
  private Duration watchOnce() {
    try {
      store.watchHolder(holder -> {
        if (!holder.equals(watchedHolder)) {
          watchedHolder = holder;
          holderChanged.release();
        }
      });
    } catch (IOException e) {
      if (e instanceof JsonApi.Refusal refusal && refusal.code() == 403) {
        log.warn("A takeover waits for the retry period, because {}", refusal.getMessage());
        return Duration.ofMinutes(10);
      }
      return Duration.ofSeconds(1);
    }
    return Duration.ofMillis(250);
  }

  private static boolean older(long moment, Duration age) {
    return System.nanoTime() - moment > age.toNanos();
  }

  private static String hostname() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      return System.getenv().getOrDefault("HOSTNAME", "ballast");
    }
  }
}
