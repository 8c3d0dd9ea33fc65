package dev.ballast.runtime.queue;

import dev.ballast.api.object.Key;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which key is reconciled next. It has no threads, locks or clock: times are nanoseconds from any
 * fixed origin.
 *
 * <ul>
 *   <li><b>One at a time.</b> A key that is running is not handed out again.
 *   <li><b>None lost.</b> A key that is added while it runs is handed out once more.
 *   <li>Changes go ahead of start-up scans and retries, which still get every eighth turn.
 *   <li>Namespaces take turns.
 *   <li>A key that is backing off runs at once for a new spec, and within a second for other
 *       changes, but never before a time that the server asked for.
 * </ul>
 */
public final class KeyQueue {
  static final Duration SHORTENED_BACK_OFF = Duration.ofSeconds(1);
  private static final int BACKGROUND_TURN = 8;

  /** Why a key is added, from the least pressing to the most. */
  public enum Cause {
    SCAN,
    CHANGE,
    NEW_SPEC
  }

  /** A key to reconcile, and how long it was ready before its turn came. */
  public record Turn(Key key, Duration waited) {}

  private final NamespaceRoundRobin foreground = new NamespaceRoundRobin();
  private final NamespaceRoundRobin background = new NamespaceRoundRobin();
  private final Timers timers = new Timers();
  private final Timers backOffs = new Timers();
  private final Map<Key, Long> notBefore = new HashMap<>();
  private final Map<Key, Long> readySince = new HashMap<>();
  private final Map<Key, Cause> changedWhileRunning = new HashMap<>();
  private final Workers workers;
  private long turns;

  /** With {@code strict}, no more than {@code workers} keys ever run at once. */
  public KeyQueue(int workers, boolean strict) {
    this.workers = new Workers(workers, strict);
  }

  public void add(Key key, Cause cause, long now) {
    if (workers.isRunning(key)) {
      changedWhileRunning.merge(key, cause, (one, other) -> one.compareTo(other) > 0 ? one : other);
    } else if (cause != Cause.NEW_SPEC && backOffs.contains(key)) {
      backOffs.set(key, now + SHORTENED_BACK_OFF.toNanos());
    } else {
      ready(key, cause != Cause.SCAN, now);
    }
  }

  /** Adds a change that waits for others to join it. */
  public void fold(Key key, Duration wait, long now) {
    if (wait.isZero() || backOffs.contains(key)) {
      add(key, Cause.CHANGE, now);
    } else {
      addAt(key, now + wait.toNanos());
    }
  }

  /** Runs {@code key} at {@code due}, unless it starts sooner for another reason. */
  public void addAt(Key key, long due) {
    timers.set(key, due);
  }

  /** Ends the back-off of the keys that pass {@code test}. */
  public void retry(Predicate<Key> test, long now) {
    for (Key key : backOffs.keys()) {
      if (test.test(key)) {
        notBefore.remove(key);
        ready(key, false, now);
      }
    }
  }

  /**
   * Hands out the next key, which runs until {@link #done} or {@link #failed}; null if none may.
   */
  public @Nullable Turn take(long now) {
    workers.advance(now);
    for (Key key = timers.takeDue(now); key != null; key = timers.takeDue(now)) {
      if (workers.isRunning(key)) {
        add(key, Cause.CHANGE, now);
      } else {
        ready(key, true, now);
      }
    }
    for (Key key = backOffs.takeDue(now); key != null; key = backOffs.takeDue(now)) {
      ready(key, false, now);
    }
    Key key = workers.isFull() ? null : next();
    if (key == null) {
      return null;
    }
    turns++;
    timers.cancel(key);
    workers.started(key, now);
    Long since = readySince.remove(key);
    return new Turn(key, Duration.ofNanos(since == null ? 0 : now - since));
  }

  private @Nullable Key next() {
    boolean backgroundsTurn = turns % BACKGROUND_TURN == BACKGROUND_TURN - 1;
    Key key = (backgroundsTurn ? background : foreground).take(workers::admits);
    return key != null ? key : (backgroundsTurn ? foreground : background).take(workers::admits);
  }

  public void done(Key key, long now) {
    workers.ended(key);
    Cause cause = changedWhileRunning.remove(key);
    if (cause != null) {
      add(key, cause, now);
    }
  }

  /** Backs {@code key} off for {@code wait}, which no change cuts below {@code retryAfter}. */
  public void failed(Key key, Duration wait, Duration retryAfter, long now) {
    if (retryAfter.isPositive()) {
      notBefore.put(key, now + retryAfter.toNanos());
    }
    backOffs.set(key, now + wait.toNanos());
    done(key, now);
  }

  /** When {@link #take} may next have a key, if nothing is added and no reconcile ends. */
  public long nextChange() {
    long timer = Math.min(timers.nextDue(), backOffs.nextDue());
    return depth() == 0 ? timer : Math.min(timer, workers.nextStall());
  }

  /** The keys that are ready and wait for a worker. */
  public int depth() {
    return foreground.size() + background.size();
  }

  /** The keys that are backing off. */
  int backingOff() {
    return backOffs.size();
  }

  /** How long each running reconcile has taken so far, in nanoseconds. */
  public long[] runningFor(long now) {
    return workers.ages(now);
  }

  private void ready(Key key, boolean ahead, long now) {
    backOffs.cancel(key);
    long earliest = notBefore.getOrDefault(key, now);
    if (earliest > now) {
      backOffs.set(key, earliest);
      return;
    }
    notBefore.remove(key);
    readySince.putIfAbsent(key, now);
    if (ahead) {
      background.remove(key);
      foreground.add(key);
    } else if (!foreground.contains(key)) {
      background.add(key);
    }
  }
}
