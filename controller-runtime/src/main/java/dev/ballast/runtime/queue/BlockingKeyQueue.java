package dev.ballast.runtime.queue;

import dev.ballast.api.object.Key;
import dev.ballast.api.queue.RateLimiter;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.runtime.queue.KeyQueue.Cause;
import dev.ballast.runtime.queue.KeyQueue.Turn;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * A {@link KeyQueue} for many threads, on the monotonic clock, with a rate limiter for its retries.
 */
public final class BlockingKeyQueue implements WorkQueue, AutoCloseable {
  /** Keeps sums of times far from overflow. */
  private static final Duration LONGEST_DELAY = Duration.ofDays(3650);

  /** A failing server is asked again soon, since its recovery sends no event. */
  private static final Duration LONGEST_TRANSIENT_WAIT = Duration.ofSeconds(3);

  /** But when it fails for many keys, they wait longer: together they retry at this rate. */
  private static final Duration BETWEEN_TRANSIENT_RETRIES = Duration.ofMillis(50);

  private final LongSupplier nanoTime;
  private final long origin;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private final KeyQueue keys;
  private final RateLimiter retries;
  private boolean closed;

  /** Whoever makes {@code nanoTime} jump calls {@link #recheck}. */
  public BlockingKeyQueue(KeyQueue keys, RateLimiter retries, LongSupplier nanoTime) {
    this.keys = keys;
    this.nanoTime = nanoTime;
    this.origin = nanoTime.getAsLong();
    this.retries = retries;
  }

  @Override
  public void add(Key key) {
    add(key, Cause.CHANGE);
  }

  public void add(Key key, Cause cause) {
    if (cause == Cause.NEW_SPEC) {
      retries.forget(key);
    }
    update(now -> keys.add(key, cause, now));
  }

  @Override
  public void addAfter(Key key, Duration delay) {
    update(now -> keys.addAt(key, now + nanos(delay)));
  }

  @Override
  public void fold(Key key, Duration wait) {
    update(now -> keys.fold(key, wait, now));
  }

  @Override
  public void progressed(Key key) {
    retries.forget(key);
  }

  /** Ends the back-off of the keys that pass {@code test}, and lets their next one start afresh. */
  public void retry(Predicate<Key> test) {
    update(now ->
        keys.retry(
            key -> {
              boolean passes = test.test(key);
              if (passes) {
                retries.forget(key);
              }
              return passes;
            },
            now));
  }

  /** Waits for the next turn while {@code open} holds; empty once closed. See {@link #recheck}. */
  public Optional<Turn> take(BooleanSupplier open) throws InterruptedException {
    lock.lock();
    try {
      while (!closed) {
        if (!open.getAsBoolean()) {
          changed.await();
          continue;
        }
        Turn turn = keys.take(now());
        if (turn != null) {
          return Optional.of(turn);
        }
        long next = keys.nextChange();
        if (next == Long.MAX_VALUE) {
          changed.await();
        } else {
          changed.awaitNanos(next - now());
        }
      }
      return Optional.empty();
    } finally {
      lock.unlock();
    }
  }

  /** Makes {@link #take} test its condition again. */
  public void recheck() {
    update(_ -> changed.signal());
  }

  public void done(Key key) {
    retries.forget(key);
    update(now -> keys.done(key, now));
  }

  /** Backs {@code key} off by the rate limiter's wait, and by {@code retryAfter} at least. */
  public void failed(Key key, Duration retryAfter) {
    Duration wait = retries.next(key);
    update(now -> backOff(key, nanos(wait), retryAfter, now));
  }

  /** The same for a failure that is not the object's fault, where the wait stays short. */
  public void failedTransiently(Key key, Duration retryAfter) {
    failedTransiently(key, retryAfter, Duration.ZERO);
  }

  /** The same, but the wait may grow to {@code patience}. */
  public void failedTransiently(Key key, Duration retryAfter, Duration patience) {
    Duration wait = retries.next(key);
    update(now ->
        backOff(
            key,
            Math.min(
                nanos(wait),
                Math.max(nanos(patience), longestTransientWait(keys.backingOff()).toNanos())),
            retryAfter,
            now));
  }

  static Duration longestTransientWait(int backingOff) {
    Duration spread = BETWEEN_TRANSIENT_RETRIES.multipliedBy(backingOff);
    return spread.compareTo(LONGEST_TRANSIENT_WAIT) > 0 ? spread : LONGEST_TRANSIENT_WAIT;
  }

  private void backOff(Key key, long wait, Duration retryAfter, long now) {
    long jittered = wait - ThreadLocalRandom.current().nextLong(wait / 4 + 1);
    keys.failed(key, Duration.ofNanos(jittered), Duration.ofNanos(nanos(retryAfter)), now);
  }

  public int depth() {
    lock.lock();
    try {
      return keys.depth();
    } finally {
      lock.unlock();
    }
  }

  /** Whether no key is being reconciled, and none is due. */
  public boolean isIdle() {
    lock.lock();
    try {
      long now = now();
      return keys.depth() == 0 && keys.runningFor(now).length == 0 && keys.nextChange() > now;
    } finally {
      lock.unlock();
    }
  }

  /** How long each running reconcile has taken so far, in nanoseconds. */
  public long[] runningFor() {
    lock.lock();
    try {
      return keys.runningFor(now());
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void close() {
    update(_ -> {
      closed = true;
      changed.signalAll();
    });
  }

  private void update(LongConsumer change) {
    lock.lock();
    try {
      if (!closed) {
        long next = keys.nextChange();
        change.accept(now());
        // Most changes join a timer that is set already, and waking a thread costs more than they.
        if (keys.depth() > 0 || keys.nextChange() < next) {
          changed.signal();
        }
      }
    } finally {
      lock.unlock();
    }
  }

  private long now() {
    return nanoTime.getAsLong() - origin;
  }

  private static long nanos(Duration delay) {
    return delay.isNegative()
        ? 0
        : (delay.compareTo(LONGEST_DELAY) > 0 ? LONGEST_DELAY : delay).toNanos();
  }
}
