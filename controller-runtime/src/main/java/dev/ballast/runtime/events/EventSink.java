package dev.ballast.runtime.events;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Timestamps;
import dev.ballast.runtime.events.Outbox.Letter;
import dev.ballast.runtime.write.TermEndedException;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes events. A repeat raises the count, and each object has an allowance. A warning that keeps
 * coming is written when its count doubles or after five minutes, as it tells nothing new.
 */
public final class EventSink {
  public static final ResourceType EVENTS = new ResourceType("", "v1", "Event", "events", true);

  private static final Logger LOG = LoggerFactory.getLogger(EventSink.class);
  private static final Kind<V1.Event> EVENT = Kind.model(EVENTS, V1.Event.getDefaultInstance());
  private static final int BURST = 25;
  private static final Duration REFILL = Duration.ofMinutes(5);
  private static final int LONGEST_PREFIX = 230;

  /** An event on the server. {@code count} includes the repeats since it was {@code written}. */
  private record Sent(Key key, int count, Instant written) {
    boolean mayHoldBackRepeat(Instant now) {
      return Integer.bitCount(count + 1) > 1 && now.isBefore(written.plus(REFILL));
    }
  }

  private final Cache<Letter, Sent> sent = remembering(Duration.ofMinutes(30));

  /**
   * For each note, when its allowance will be whole again. One reason's flood silences no other.
   */
  private final Cache<Note, Instant> refilled = remembering(REFILL.multipliedBy(BURST));

  private final Writer writer;
  private final String source;
  private final InstantSource clock;

  public EventSink(Writer writer, String source, InstantSource clock) {
    this.writer = writer;
    this.source = source;
    this.clock = clock;
  }

  private static <K, V> Cache<K, V> remembering(Duration time) {
    return Caffeine.newBuilder()
        .maximumSize(4096)
        .expireAfterWrite(time)
        .executor(Runnable::run)
        .build();
  }

  /** Returns false if the event is lost. */
  boolean deliver(Letter letter) {
    Instant now = clock.instant();
    Sent earlier = sent.getIfPresent(letter);
    if (earlier != null && letter.note().warning() && earlier.mayHoldBackRepeat(now)) {
      sent.put(letter, new Sent(earlier.key(), earlier.count() + 1, earlier.written()));
      return true;
    }
    if (!spendAllowance(letter.note(), now)) {
      return false;
    }
    try {
      sent.put(letter, earlier == null ? create(letter, now) : repeat(letter, earlier, now));
      return true;
    } catch (ApiException | TermEndedException e) {
      LOG.debug(
          "Dropped the event {} of {}: {}",
          letter.note().reason(),
          letter.note().key(),
          e.getMessage());
      return false;
    }
  }

  private synchronized boolean spendAllowance(Note note, Instant now) {
    Instant whole = refilled.getIfPresent(note);
    Instant next = (whole == null || whole.isBefore(now) ? now : whole).plus(REFILL);
    if (next.isAfter(now.plus(REFILL.multipliedBy(BURST)))) {
      return false;
    }
    refilled.put(note, next);
    return true;
  }

  private Sent repeat(Letter letter, Sent earlier, Instant now) {
    int count = earlier.count() + 1;
    try {
      writer.patch(EVENT, earlier.key(), Patch.merge(Map.of("count", count, "lastTimestamp", now)));
      return new Sent(earlier.key(), count, now);
    } catch (ApiException e) {
      if (!e.isNotFound()) {
        throw e;
      }
      return create(letter, now); // The server has expired it.
    }
  }

  private Sent create(Letter letter, Instant now) {
    Note note = letter.note();
    Key about = note.key();
    String prefix = about.name().substring(0, Math.min(about.name().length(), LONGEST_PREFIX));
    var key =
        new Key(
            about.namespace().isEmpty() ? "default" : about.namespace(),
            prefix + "." + Long.toHexString(Duration.between(Instant.EPOCH, now).toNanos()));
    writer.create(
        EVENT,
        V1.Event.newBuilder()
            .setMetadata(ObjectMeta.newBuilder().setNamespace(key.namespace()).setName(key.name()))
            .setInvolvedObject(
                V1.ObjectReference.newBuilder()
                    .setApiVersion(note.type().apiVersion())
                    .setKind(note.type().kind())
                    .setNamespace(about.namespace())
                    .setName(about.name())
                    .setUid(note.uid()))
            .setType(note.warning() ? "Warning" : "Normal")
            .setReason(note.reason())
            .setMessage(letter.message())
            .setSource(V1.EventSource.newBuilder().setComponent(source))
            .setReportingComponent(source)
            .setFirstTimestamp(Timestamps.of(now))
            .setLastTimestamp(Timestamps.of(now))
            .setCount(1)
            .build());
    return new Sent(key, 1, now);
  }
}
