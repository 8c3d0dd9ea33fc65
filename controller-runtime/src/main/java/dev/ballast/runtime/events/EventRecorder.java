package dev.ballast.runtime.events;

import dev.ballast.api.Events;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.runtime.events.Outbox.Letter;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/**
 * One controller's events. Recording only takes note; {@link #send} does the rest in the
 * background.
 */
public final class EventRecorder implements Events {
  /** More than this many letters on their way means that the server is not taking them. */
  private static final int MOST_ON_THEIR_WAY = 5_000;

  private final Outbox outbox = new Outbox();
  private final AtomicInteger onTheirWay = new AtomicInteger();
  private final EventSink sink;
  private final Runnable onDropped;

  public EventRecorder(EventSink sink, Runnable onDropped) {
    this.sink = sink;
    this.onDropped = onDropped;
  }

  @Override
  public <T> void normal(Kind<T> kind, T object, String reason, String message) {
    record(kind, object, false, reason, message);
  }

  @Override
  public <T> void warning(Kind<T> kind, T object, String reason, String message) {
    record(kind, object, true, reason, message);
  }

  private <T> void record(Kind<T> kind, T object, boolean warning, String reason, String message) {
    Metadata about = kind.metadata(object);
    if (!outbox.add(
        new Note(kind.type(), about.key(), about.uid(), warning, reason),
        message,
        System.nanoTime())) {
      onDropped.run();
    }
  }

  /** Starts sending the events that are due, or all. Namespaces do not wait for each other. */
  public void send(boolean all) {
    if (!outbox.isEmpty() && onTheirWay.get() < MOST_ON_THEIR_WAY) {
      outbox.take(System.nanoTime(), all).stream()
          .collect(Collectors.groupingBy(letter -> letter.note().key().namespace()))
          .values()
          .forEach(this::post);
    }
  }

  private void post(List<Letter> letters) {
    onTheirWay.addAndGet(letters.size());
    Thread.ofVirtual()
        .name("events")
        .start(() -> {
          try {
            letters.stream().filter(letter -> !sink.deliver(letter)).forEach(_ -> onDropped.run());
          } finally {
            onTheirWay.addAndGet(-letters.size());
          }
        });
  }

  /** Whether everything recorded has been sent or given up. */
  public boolean isIdle() {
    return outbox.isEmpty() && onTheirWay.get() == 0;
  }
}
