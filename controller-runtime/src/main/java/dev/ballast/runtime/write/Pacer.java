package dev.ballast.runtime.write;

import dev.ballast.api.client.Pace;
import dev.ballast.api.object.Key;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * <b>Writes are paced in one place.</b> Decides how long one controller's changed statuses wait. It
 * keeps only times: a deferred write is a delayed reconcile, computed again and never replayed.
 */
public final class Pacer implements AutoCloseable {
  // Each is short of its promise by the time that the reconcile and the write may take.
  private static final Duration WITHIN_A_SECOND = Duration.ofMillis(700);
  private static final Duration SOON = Duration.ofMillis(4500);

  private static final Duration BETWEEN_IDLE_WRITES = Duration.ofSeconds(5);
  private static final Duration UNTIL_CALLED = Duration.ofHours(1);

  private static final class Deferred {
    final long since;
    volatile boolean called;

    Deferred(long since) {
      this.since = since;
    }
  }

  private final Map<Key, Deferred> deferred = new HashMap<>();
  private final StatusRateLimiter room;
  private final LongSupplier nanoTime;
  private final Consumer<Key> wake;

  /** {@code wake} reconciles a key whose turn in the room has come. */
  public Pacer(StatusRateLimiter room, LongSupplier nanoTime, Consumer<Key> wake) {
    this.room = room;
    this.nanoTime = nanoTime;
    this.wake = wake;
  }

  /** How long the changed status of {@code key} must still wait; zero to send it now. */
  synchronized Duration waitFor(Key key, Pace pace) {
    long now = nanoTime.getAsLong();
    Deferred pending = deferred.computeIfAbsent(key, _ -> new Deferred(now));
    Duration age = Duration.ofNanos(now - pending.since);
    Duration wait =
        switch (pace) {
          case URGENT, NOW -> Duration.ZERO;
          case WITHIN_A_SECOND -> WITHIN_A_SECOND.minus(age);
          case SOON -> SOON.minus(age);
          case WHEN_THERE_IS_ROOM ->
              age.compareTo(BETWEEN_IDLE_WRITES) < 0
                  ? BETWEEN_IDLE_WRITES.minus(age)
                  : waitForRoom(key, pending, now);
        };
    return wait.isNegative() ? Duration.ZERO : wait;
  }

  private Duration waitForRoom(Key key, Deferred pending, long now) {
    if (!pending.called) {
      room.join(
          pending,
          () -> {
            pending.called = true;
            wake.accept(key);
          });
      return UNTIL_CALLED;
    }
    long wait = room.enter(now);
    pending.called = wait > 0; // A write that fails has had its turn, and queues for another.
    return Duration.ofNanos(wait);
  }

  /** The server has the right status of {@code key}, or the object is gone. */
  public synchronized void settled(Key key) {
    Deferred pending = deferred.remove(key);
    if (pending != null) {
      room.leave(pending);
    }
  }

  @Override
  public synchronized void close() {
    deferred.values().forEach(room::leave);
  }
}
