package dev.ballast.runtime.cache;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Form;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.runtime.cache.Trouble.Cause;
import dev.ballast.runtime.wire.Format;
import dev.ballast.runtime.wire.Listing;
import dev.ballast.runtime.wire.Payload;
import dev.ballast.runtime.wire.Scope;
import dev.ballast.runtime.wire.Transport;
import dev.ballast.runtime.wire.Watching;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one store current: lists, then watches, and starts over from wherever a failure requires.
 */
final class Reflector implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Reflector.class);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(3);

  private final Scope scope;
  private final Form<?> form;
  private final Transport transport;
  private final Consumer<Payload> observer;
  private final Store store = new Store();
  private final Timeline timeline = new Timeline(store);
  private final StallDetector silence = new StallDetector(System.nanoTime());
  private final ReflectorState control;

  // Only the feed's own thread uses these.
  private String resumeFrom = "";
  private int failures;

  /**
   * {@code observer} sees what the watch delivers; {@code onUsable} runs when it may be acted on.
   */
  Reflector(
      Scope scope,
      Form<?> form,
      Transport transport,
      Consumer<Payload> observer,
      Runnable onUsable) {
    this.scope = scope;
    this.form = form;
    this.transport = transport;
    this.observer = observer;
    this.control = new ReflectorState(scope, timeline::watched, onUsable);
  }

  void start() {
    Thread.ofVirtual().name("feed " + scope).start(this::run);
  }

  Scope scope() {
    return scope;
  }

  Form<?> form() {
    return form;
  }

  Store store() {
    return store;
  }

  Timeline timeline() {
    return timeline;
  }

  StallDetector silence() {
    return silence;
  }

  ReflectorState control() {
    return control;
  }

  /** Reopens a watch that has gone silent. */
  void check(long now) {
    control.check(now);
    if (!control.isWatching()) {
      return;
    }
    switch (silence.judge(now, timeline.isBehind())) {
      case FINE -> {}
      case REOPEN -> {
        LOG.debug("The watch of {} is silent; reopening it", scope);
        control.cancelRequest();
      }
      case LIST -> {
        LOG.warn("The watch of {} stays silent about our own writes; listing again", scope);
        control.listAgain();
      }
    }
  }

  /**
   * Decodes an object. One that a module's projection cannot read is left out, and stops nothing.
   */
  Optional<Entry> decode(Payload payload, Metadata metadata) {
    try {
      return Optional.of(Entry.of(form, payload, metadata));
    } catch (RuntimeException | LinkageError e) {
      LOG.warn(
          "Cannot read {} {}, so it is ignored: {}", scope.type(), metadata.key(), e.toString());
      return Optional.empty();
    }
  }

  @Override
  public void close() {
    control.close();
  }

  private void run() {
    while (!control.isClosed()) {
      ReflectorState.Step step = control.nextStep();
      long began = System.nanoTime();
      try {
        if (step.isList()) {
          list(step);
        } else {
          Watching.follow(
              transport, scope, Format.of(form), resumeFrom, step::started, new Events());
          if (System.nanoTime() - began < LONGEST_PAUSE.toNanos()) {
            control.pause(FIRST_PAUSE); // Something between us and the server ends watches at once.
          }
        }
      } catch (ApiException e) {
        if (!step.isCancelled()) {
          recover(step, e);
        }
      } catch (RuntimeException e) {
        LOG.error("Following {} failed", scope, e);
        control.listAgain();
        control.pause(LONGEST_PAUSE);
      }
    }
  }

  private void list(ReflectorState.Step step) {
    Map<Key, Entry> entries = new HashMap<>();
    timeline.listBegan();
    try {
      resumeFrom =
          new Listing(transport, scope, Format.of(form), step::started)
              .readLarge(item -> add(item, entries), entries::clear);
    } catch (RuntimeException e) {
      timeline.listFailed();
      throw e;
    }
    timeline.listed(entries, Versions.parse(resumeFrom));
    silence.heard(System.nanoTime());
    control.listed(step);
  }

  private void add(Payload item, Map<Key, Entry> entries) {
    Metadata metadata = item.metadata();
    Entry known = store.get(metadata.key());
    (known != null && known.metadata().equals(metadata)
            ? Optional.of(known)
            : decode(item, metadata))
        .ifPresent(entry -> entries.put(entry.metadata().key(), entry));
  }

  private void recover(ReflectorState.Step step, ApiException failure) {
    // 410: our version has expired. 504: the server's is older, so etcd was restored.
    if (!step.isList()
        && (failure.code() == 410 || failure.code() == 504 || failure.isNotFound())) {
      control.listAgain();
    }
    if (failure.code() != 410) {
      Cause cause =
          switch (failure.code()) {
            case 404 -> Cause.NO_SUCH_KIND;
            case 403 -> Cause.FORBIDDEN;
            default -> Cause.FAILING;
          };
      var trouble =
          new Trouble(
              cause,
              "cannot "
                  + (step.isList() ? "list " : "watch ")
                  + scope
                  + ": "
                  + failure.getMessage());
      // A missing kind is no fault, and the transport reports an unreachable server once for all.
      if (control.troubled(trouble) && failure.code() != 0 && cause != Cause.NO_SUCH_KIND) {
        LOG.warn("Retrying: {}", trouble.message());
      }
    }
    long ceiling =
        Math.min(FIRST_PAUSE.toMillis() << Math.min(failures++, 10), LONGEST_PAUSE.toMillis());
    var jittered = Duration.ofMillis(ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling));
    control.pause(failure.retryAfter().orElse(jittered));
  }

  private final class Events implements Watching.Listener {
    @Override
    public void opened() {
      control.watching();
    }

    @Override
    public void changed(Payload object) {
      Metadata metadata = object.metadata();
      observer.accept(object);
      timeline.observed(metadata, () -> decode(object, metadata));
      heard(metadata.version());
    }

    @Override
    public void deleted(Payload object) {
      Metadata metadata = object.metadata();
      timeline.observedRemoval(metadata);
      heard(metadata.version());
    }

    @Override
    public void bookmarked(String version) {
      timeline.bookmarked(Versions.parse(version));
      heard(version);
    }

    private void heard(String version) {
      resumeFrom = version;
      failures = 0;
      silence.heard(System.nanoTime());
      control.advanced();
    }
  }
}
