package dev.ballast.runtime.wire;

import dev.ballast.api.client.ApiException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Bounds the requests that the whole process has in flight, however slow the server is.
 *
 * <p>A share is one controller's requests to one {@linkplain Request#target target}. It may hold a
 * third as many places as are free, so one behind a hanging webhook stops at 64 and leaves 192, and
 * the next stops at 48. When many hang, two reserves remain: one request for each share that has
 * none, up to {@link #CEILING} in all, and {@link #PER_CONTROLLER} for each controller whatever the
 * others do. Watches, Leases and tokens are not counted.
 */
public final class RequestLimit {
  static final int SHARED = 256;
  static final int CEILING = 512;
  static final int PER_CONTROLLER = 8;

  private record Name(String controller, String target) {}

  private static final class Share {
    final Name name;
    final Deque<CountDownLatch> waiters = new ArrayDeque<>();
    int inFlight;

    Share(Name name) {
      this.name = name;
    }
  }

  private final Map<Name, Share> shares = new HashMap<>();
  private final Map<String, Integer> byController = new HashMap<>();
  private final SequencedSet<Share> waiting = new LinkedHashSet<>();
  private int inFlight;

  /** Waits for a place, and returns what gives it back. */
  Runnable acquire(String controller, String target, Duration patience) {
    var turn = new CountDownLatch(1);
    Share share = join(new Name(controller, target), turn);
    try {
      var _ = turn.await(patience.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    if (turn.getCount() > 0 && withdraw(share, turn)) {
      throw new ApiException(
          429, "TooManyRequests", "not sent: too many earlier requests are still unanswered");
    }
    return () -> release(share);
  }

  public synchronized boolean isIdle() {
    return inFlight == 0;
  }

  private synchronized Share join(Name name, CountDownLatch turn) {
    Share share = shares.computeIfAbsent(name, Share::new);
    if (share.waiters.isEmpty() && admits(share)) {
      grant(share, turn);
    } else {
      share.waiters.addLast(turn);
      waiting.add(share);
    }
    return share;
  }

  /** False if its turn has come meanwhile. */
  private synchronized boolean withdraw(Share share, CountDownLatch turn) {
    boolean withdrawn = share.waiters.remove(turn);
    tidy(share);
    return withdrawn;
  }

  private synchronized void release(Share share) {
    inFlight--;
    share.inFlight--;
    byController.computeIfPresent(
        share.name.controller(), (_, count) -> count == 1 ? null : count - 1);
    tidy(share);
    for (var next = nextInTurn(); next.isPresent(); next = nextInTurn()) {
      Share served = next.get();
      grant(served, served.waiters.removeFirst());
      waiting.addLast(served);
      tidy(served);
    }
  }

  private Optional<Share> nextInTurn() {
    return waiting.stream().filter(this::admits).findFirst();
  }

  private boolean admits(Share share) {
    return 3 * share.inFlight < SHARED - inFlight
        || (share.inFlight == 0 && inFlight < CEILING)
        || byController.getOrDefault(share.name.controller(), 0) < PER_CONTROLLER;
  }

  private void grant(Share share, CountDownLatch turn) {
    inFlight++;
    share.inFlight++;
    byController.merge(share.name.controller(), 1, Integer::sum);
    turn.countDown();
  }

  private void tidy(Share share) {
    if (share.waiters.isEmpty()) {
      waiting.remove(share);
      if (share.inFlight == 0) {
        shares.remove(share.name);
      }
    }
  }
}
