package dev.ballast.runtime.write;

import dev.ballast.api.client.ApiException;
import dev.ballast.runtime.wire.Refusals;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A bulkhead and a circuit breaker for one kind of write in one namespace.
 *
 * <p>Only an unbroken run of timeouts and 5xxs opens the breaker. A webhook may select objects by
 * label, so an open breaker holds only the workloads that have themselves failed, and any other
 * still gets its try. One held write goes through each second as a probe, without waiting for the
 * previous one, which may hang for 30 s: work resumes about a second after the cure.
 */
final class Lane {
  private static final Logger LOG = LoggerFactory.getLogger(Lane.class);

  static final int RUN_OF_FAILURES = 8;
  static final Duration PROBE_INTERVAL = Duration.ofSeconds(1);
  private static final int MOST_HELD = 10_000;

  /**
   * Longer than any wait between a workload's tries, so one that is silent for this long is gone.
   */
  private static final Duration FORGOTTEN_AFTER = Duration.ofMinutes(2);

  private static final BulkheadConfig BULKHEAD =
      BulkheadConfig.custom()
          .maxConcurrentCalls(64)
          .maxWaitDuration(Duration.ofSeconds(40))
          .build();

  private final String name;
  private final LongSupplier nanoTime;
  private final Runnable onRecovery;
  private final Bulkhead bulkhead;

  /** When each workload that failed last asked, the longest ago first. */
  private final SequencedMap<String, Long> failing = new LinkedHashMap<>();

  private @Nullable ApiException lastFailure;
  private int failuresInARow;
  private long nextProbe;

  Lane(String name, LongSupplier nanoTime, Runnable onRecovery) {
    this.name = name;
    this.nanoTime = nanoTime;
    this.onRecovery = onRecovery;
    bulkhead = Bulkhead.of(name, BULKHEAD);
  }

  <T> T pass(String workload, Supplier<T> send) {
    refuseIfHeld(workload);
    if (!bulkhead.tryAcquirePermission()) {
      throw heldBy(
          new ApiException(
              429, "TooManyRequests", "too many requests to " + name + " are waiting"));
    }
    try {
      T reply = send.get();
      answered(workload);
      return reply;
    } catch (ApiException e) {
      if (Refusals.isOutcomeUnknown(e)) {
        failed(workload, e);
      } else if (!e.isTransient()) {
        answered(workload);
      }
      throw e;
    } finally {
      bulkhead.onComplete();
    }
  }

  synchronized boolean isOpen() {
    long now = nanoTime.getAsLong();
    while (!failing.isEmpty()
        && now - failing.firstEntry().getValue() > FORGOTTEN_AFTER.toNanos()) {
      failing.pollFirstEntry();
    }
    if (failing.isEmpty()) {
      reset();
    }
    return failuresInARow == RUN_OF_FAILURES;
  }

  private synchronized void reset() {
    failing.clear();
    failuresInARow = 0;
    lastFailure = null;
  }

  private synchronized void refuseIfHeld(String workload) {
    if (isOpen() && lastFailure != null && failing.containsKey(workload)) {
      long now = nanoTime.getAsLong();
      failing.putLast(workload, now);
      if (now - nextProbe < 0) {
        throw heldBy(lastFailure);
      }
      nextProbe = now + PROBE_INTERVAL.toNanos();
    }
  }

  /** The server's own words, so that a held workload's condition still names the webhook. */
  private synchronized ApiException heldBy(ApiException fallback) {
    ApiException cause = lastFailure == null ? fallback : lastFailure;
    return new ApiException(429, "CircuitOpen", cause.getMessage());
  }

  private synchronized void failed(String workload, ApiException failure) {
    boolean wasOpen = isOpen();
    if (failing.size() < MOST_HELD || failing.containsKey(workload)) {
      failing.putLast(workload, nanoTime.getAsLong());
    }
    lastFailure = failure;
    if (!wasOpen && ++failuresInARow == RUN_OF_FAILURES) {
      nextProbe = nanoTime.getAsLong() + PROBE_INTERVAL.toNanos();
      LOG.warn("Holding back requests to {}: {}", name, failure.getMessage());
    }
  }

  private void answered(String workload) {
    synchronized (this) {
      if (!isOpen()) {
        failing.remove(workload);
        failuresInARow = 0;
        return;
      }
      if (!failing.containsKey(workload)) {
        return;
      }
      reset();
    }
    LOG.info("Requests to {} work again", name);
    onRecovery.run();
  }
}
