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
import java.util.function.Predicate;

/**
 * A {@link KeyQueue} for many threads, on the monotonic clock, with a rate limiter for its retries.
 */
public final class BlockingKeyQueue implements WorkQueue, AutoCloseable {
  /** Keeps sums of times far from overflow. */
  private static final Duration LONGEST_DELAY = Duration.ofDays(3650);

  private final long origin = System.nanoTime();
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private final KeyQueue schedule;
  private final RateLimiter retries;
  private boolean closed;

  public BlockingKeyQueue(int workers, RateLimiter retries) {
    this.schedule = new KeyQueue(workers);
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
    update(now -> schedule.add(key, cause, now));
  }

  @Override
  public void addAfter(Key key, Duration delay) {
    update(now -> schedule.addAt(key, now + nanos(delay)));
  }

  /** Like {@link #add}, but lets the changes of the next {@code wait} join this one. */
  public void fold(Key key, Duration wait) {
    update(now -> schedule.fold(key, wait, now));
  }

  @Override
  public void progressed(Key key) {
    retries.forget(key);
  }

  /** Ends the back-off of the keys that pass {@code test}, and lets their next one start afresh. */
  public void retry(Predicate<Key> test) {
    update(now ->
        schedule.retry(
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
        Turn turn = schedule.take(now());
        if (turn != null) {
          return Optional.of(turn);
        }
        long next = schedule.nextChange();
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
    update(now -> schedule.done(key, now));
  }

  /** Backs {@code key} off by the rate limiter's jittered wait, held between two bounds. */
  public void failed(Key key, Duration least, Duration most) {
    long wait = Math.min(nanos(retries.next(key)), nanos(most));
    long jittered = wait - ThreadLocalRandom.current().nextLong(wait / 4 + 1);
    update(now -> schedule.failed(key, Duration.ofNanos(Math.max(jittered, nanos(least))), now));
  }

  public int depth() {
    lock.lock();
    try {
      return schedule.depth();
    } finally {
      lock.unlock();
    }
  }

  /** How long each running reconcile has taken so far, in nanoseconds. */
  public long[] runningFor() {
    lock.lock();
    try {
      return schedule.runningFor(now());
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
        long next = schedule.nextChange();
        change.accept(now());
        // Most changes join a timer that is set already, and waking a thread costs more than they.
        if (schedule.depth() > 0 || schedule.nextChange() < next) {
          changed.signal();
        }
      }
    } finally {
      lock.unlock();
    }
  }

  private long now() {
    return System.nanoTime() - origin;
  }

  private static long nanos(Duration delay) {
    return delay.isNegative()
        ? 0
        : (delay.compareTo(LONGEST_DELAY) > 0 ? LONGEST_DELAY : delay).toNanos();
  }
}
