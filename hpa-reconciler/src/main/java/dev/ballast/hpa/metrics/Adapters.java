package dev.ballast.hpa.metrics;

import dev.ballast.hpa.Settings;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import javax.inject.Inject;
import javax.inject.Singleton;

/**
 * Runs queries in the background, so that no worker waits for a metrics adapter. Each adapter has a
 * bulkhead, so a dead one can neither hold the others up nor use up the API server's seats.
 */
@Singleton
public final class Adapters {
  private static final int CALLS_AT_ONCE = 64;
  private static final Duration LEAST_DEADLINE = Duration.ofSeconds(10);

  private final ExecutorService threads =
      Executors.newThreadPerTaskExecutor(Thread.ofVirtual().name("autoscaler-query").factory());
  private final Map<String, Semaphore> bulkheads = new ConcurrentHashMap<>();
  private final Duration deadline;

  @Inject
  Adapters(Settings settings) {
    deadline = Collections.max(List.of(settings.period(), LEAST_DEADLINE));
  }

  /** Runs {@code query}, which is given its deadline. Whatever goes wrong is a reply too. */
  CompletableFuture<Reply> ask(String group, Function<Duration, Reply> query) {
    return CompletableFuture.supplyAsync(() -> admit(group, query), threads)
        .exceptionally(e ->
            new Reply.Failure(
                group + ": " + Objects.requireNonNullElse(e.getCause(), e).getMessage()));
  }

  private Reply admit(String group, Function<Duration, Reply> query) {
    Semaphore bulkhead = bulkheads.computeIfAbsent(group, _ -> new Semaphore(CALLS_AT_ONCE, true));
    try {
      if (!bulkhead.tryAcquire(deadline.toMillis(), TimeUnit.MILLISECONDS)) {
        throw new MetricException(
            "the adapter is too slow: " + CALLS_AT_ONCE + " queries wait for it");
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new MetricException("the controller is stopping");
    }
    try {
      return query.apply(deadline);
    } finally {
      bulkhead.release();
    }
  }

  public void stop() {
    threads.shutdownNow();
  }
}
