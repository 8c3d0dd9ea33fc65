package dev.ballast.node.model;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets one fresh read about a node serve all its pods that are due together. A read is used again
 * for half a second at most, and never once the cached node has changed.
 *
 * @param <V> what is read
 */
public final class RecentRead<V> {
  private static final Duration LIFETIME = Duration.ofMillis(500);

  private @Nullable V value;
  private String version = "";
  private Instant at = Instant.EPOCH;

  public synchronized V get(NodeView cached, InstantSource clock, Supplier<V> read) {
    Instant now = clock.instant();
    if (value == null
        || !version.equals(cached.metadata().version())
        || Duration.between(at, now).abs().compareTo(LIFETIME) > 0) {
      value = read.get();
      version = cached.metadata().version();
      at = clock.instant();
    }
    return value;
  }
}
