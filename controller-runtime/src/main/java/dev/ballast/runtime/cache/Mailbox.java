package dev.ballast.runtime.cache;

import dev.ballast.runtime.queue.TimeSlice;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Objects;
import java.util.Queue;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one controller's listeners on a thread of their own, so that one that hangs or throws holds
 * up no cache. Each change is delivered, since a reconcile may have acted on any state. Only past a
 * long backlog are the changes to one object folded, which bounds it by the number of objects.
 */
final class Mailbox implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Mailbox.class);

  static final int BACKLOG = 10_000;

  private record Address(Store.Subscriber listener, String uid) {}

  private record Letter(Store.Subscriber listener, @Nullable Entry before, @Nullable Entry after) {
    Address address() {
      return new Address(
          listener, Objects.requireNonNull(after != null ? after : before).metadata().uid());
    }

    /** An object that came and went unseen is still reported as removed. */
    Letter then(Letter later) {
      return new Letter(
          listener, before == null && later.after == null ? later.before : before, later.after);
    }
  }

  private final String controller;
  private final Queue<Letter> letters = new ArrayDeque<>();

  /** What came while {@link #letters} was full. Each takes the next place that falls free. */
  private final SequencedMap<Address, Letter> folded = new LinkedHashMap<>();

  private @Nullable Thread postman;

  private boolean closed;

  Mailbox(String controller) {
    this.controller = controller;
  }

  /** A subscriber that passes each change on to {@code listener}, later. */
  Store.Subscriber subscriber(Store.Subscriber listener) {
    return (before, after) -> post(new Letter(listener, before, after));
  }

  private synchronized void post(Letter letter) {
    if (closed) {
      return;
    }
    if (letters.size() < BACKLOG) {
      letters.add(letter);
    } else {
      folded.merge(letter.address(), letter, Letter::then);
    }
    if (postman == null) {
      postman = Thread.ofVirtual().name(controller + " listeners").start(this::deliver);
    }
  }

  private synchronized @Nullable Letter next() {
    if (letters.isEmpty()) {
      postman = null;
    }
    if (!folded.isEmpty()) {
      letters.add(folded.pollFirstEntry().getValue());
    }
    return letters.poll();
  }

  synchronized boolean isIdle() {
    return postman == null;
  }

  private void deliver() {
    var slice = new TimeSlice();
    for (var mail = next(); mail != null; mail = next()) {
      try {
        mail.listener().changed(mail.before(), mail.after());
      } catch (Throwable e) {
        LOG.error("A listener of {} failed", controller, e);
      }
      slice.giveWayIfSpent();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    letters.clear();
    folded.clear();
    if (postman != null) {
      postman.interrupt();
    }
  }
}
