package dev.ballast.runtime.events;

import dev.ballast.runtime.wire.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The events that wait to be sent. A warning is due at once. A normal event waits for more of its
 * object and reason, so that a rollout's steps cost one write and each still has its own words.
 */
final class Outbox {
  /** A normal event is sent once nothing has joined it for this long. */
  static final Duration LULL = Duration.ofSeconds(2);

  /**
   * While events keep coming, each that waits lengthens the lull by this. It is how long one takes
   * to leave the stock manager's queue, at 20 requests a second.
   */
  static final Duration LULL_FOR_EACH = Duration.ofMillis(50);

  static final Duration LONGEST_WAIT = Duration.ofSeconds(15);
  static final int MESSAGE_LIMIT = 1024;
  static final int MOST_NOTES = 10_000;
  static final int MOST_MESSAGES_PER_NOTE = 10;

  record Letter(Note note, String message) {}

  private static final class Batch {
    final long first;
    final List<String> messages = new ArrayList<>();
    long last;

    Batch(long first) {
      this.first = first;
    }
  }

  private final Map<Note, Batch> batches = new LinkedHashMap<>();
  private long lastAdded;

  /** Returns false if there is no room for the event. */
  synchronized boolean add(Note note, String text, long now) {
    if (batches.size() >= MOST_NOTES && !batches.containsKey(note)) {
      return false;
    }
    Batch batch = batches.computeIfAbsent(note, _ -> new Batch(now));
    batch.last = now;
    lastAdded = now;
    String message = Text.cut(text, MESSAGE_LIMIT);
    List<String> messages = batch.messages;
    if (messages.contains(message)) {
      return true;
    }
    String joined = messages.isEmpty() || note.warning() ? "" : messages.getLast() + "; " + message;
    if (!joined.isEmpty() && joined.length() <= MESSAGE_LIMIT) {
      messages.set(messages.size() - 1, joined);
      return true;
    }
    return messages.size() < MOST_MESSAGES_PER_NOTE && messages.add(message);
  }

  /** Takes the events that are due, or all of them. */
  synchronized List<Letter> take(long now, boolean all) {
    List<Letter> due = new ArrayList<>();
    long lull = lull(now);
    for (Iterator<Map.Entry<Note, Batch>> waiting = batches.entrySet().iterator();
        waiting.hasNext(); ) {
      var entry = waiting.next();
      Batch batch = entry.getValue();
      if (all
          || entry.getKey().warning()
          || now - batch.last >= lull
          || now - batch.first >= LONGEST_WAIT.toNanos()) {
        batch.messages.forEach(message -> due.add(new Letter(entry.getKey(), message)));
        waiting.remove();
      }
    }
    return due;
  }

  private long lull(long now) {
    boolean quiet = now - lastAdded >= LULL.toNanos();
    return LULL.plus(LULL_FOR_EACH.multipliedBy(quiet ? 0 : batches.size())).toNanos();
  }

  synchronized boolean isEmpty() {
    return batches.isEmpty();
  }
}
