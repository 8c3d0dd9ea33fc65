package dev.ballast.runtime.cache;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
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

  /** Letters with the serial number 0 are folded. */
  private record Address(Store.Subscriber listener, String uid, long serial) {}

  private record Letter(@Nullable Entry before, @Nullable Entry after) {
    /** An object that came and went unseen is still reported as removed. */
    Letter then(Letter later) {
      return new Letter(before == null && later.after == null ? later.before : before, later.after);
    }
  }

  private final String controller;
  private final SequencedMap<Address, Letter> letters = new LinkedHashMap<>();
  private @Nullable Thread postman;
  private long serial;
  private boolean closed;

  Mailbox(String controller) {
    this.controller = controller;
  }

  /** A subscriber that passes each change on to {@code listener}, later. */
  Store.Subscriber subscriber(Store.Subscriber listener) {
    return (before, after) -> {
      String uid = Objects.requireNonNull(after != null ? after : before).metadata().uid();
      post(new Address(listener, uid, 0), new Letter(before, after));
    };
  }

  private synchronized void post(Address address, Letter letter) {
    if (closed) {
      return;
    }
    if (letters.size() >= BACKLOG || letters.containsKey(address)) {
      letters.merge(address, letter, Letter::then);
    } else {
      letters.put(new Address(address.listener(), address.uid(), ++serial), letter);
    }
    if (postman == null) {
      postman = Thread.ofVirtual().name(controller + " listeners").start(this::deliver);
    }
  }

  private synchronized Map.@Nullable Entry<Address, Letter> next() {
    if (letters.isEmpty()) {
      postman = null;
    }
    return letters.pollFirstEntry();
  }

  synchronized boolean isIdle() {
    return postman == null;
  }

  private void deliver() {
    for (var mail = next(); mail != null; mail = next()) {
      try {
        mail.getKey().listener().changed(mail.getValue().before(), mail.getValue().after());
      } catch (Throwable e) {
        LOG.error("A listener of {} failed", controller, e);
      }
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    letters.clear();
    if (postman != null) {
      postman.interrupt();
    }
  }
}
