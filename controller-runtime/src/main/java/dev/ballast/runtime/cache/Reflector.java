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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one store current: lists, then watches, and starts over from wherever a failure requires.
 */
final class Reflector implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Reflector.class);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(3);

  /** Controllers are added one by one, and one list should serve the forms of them all. */
  static final Duration GATHERING = Duration.ofMillis(15);

  /** A server that cannot decode one past event fails every watch from before it. */
  private static final int WATCH_ERRORS_BEFORE_LIST = 3;

  /** Even with no sign of it, a missing kind is asked for after this many more pauses. */
  private static final int PAUSES_FOR_A_MISSING_KIND = 9;

  /** What a reflector tells the caches that it belongs to. */
  interface Listener {
    /** The watch has delivered {@code object}. */
    void delivered(Payload object);

    /** Its store, or a form in it, may be acted on now. */
    void usable();

    /** The server's versions have gone back, so no cache can be trusted. */
    void wentBack();

    /** Whether the server may have gained a kind lately. */
    boolean mayHaveNewKinds();
  }

  private final Scope scope;
  private final Transport transport;
  private final Listener listener;
  private final Store store;
  private final Timeline timeline;
  private final StallDetector stalls = new StallDetector(System.nanoTime());
  private final Doubt doubt = new Doubt();
  private final ReflectorState state;
  private final Backfill backfill;
  private volatile long formsChanged = System.nanoTime();

  // Only the reflector's own thread uses these.
  private String resumeFrom = "";
  private int failures;
  private int watchErrors;
  private boolean serverWasAway;

  Reflector(Scope scope, Transport transport, Listener listener) {
    this.scope = scope;
    this.transport = transport;
    this.listener = listener;
    this.store = new Store(listener::usable);
    this.timeline = new Timeline(store);
    this.state = new ReflectorState(scope, timeline::watched, listener::usable);
    this.backfill = new Backfill(scope, transport, store, state);
  }

  void start() {
    Thread.ofVirtual().name("reflector " + scope).start(this::run);
  }

  Scope scope() {
    return scope;
  }

  /** The encoding in which it lists and watches. */
  Format format() {
    return Format.ofAll(store.forms());
  }

  /** Holds each object in these forms, which have one encoding, and in its metadata. */
  void hold(List<Form<?>> forms) {
    Format before = format();
    boolean more = !store.forms().containsAll(forms);
    store.hold(forms);
    formsChanged = System.nanoTime();
    if (more && !state.isWatching()) {
      state.listAgain();
    } else if (format() != before) {
      state.cancelRequest();
    }
    backfill.startIfNeeded();
  }

  Store store() {
    return store;
  }

  Timeline timeline() {
    return timeline;
  }

  StallDetector stalls() {
    return stalls;
  }

  boolean isInDoubt() {
    return doubt.isHeld();
  }

  ReflectorState state() {
    return state;
  }

  /** Reopens a watch that has gone silent, and fills in late forms. */
  void check(long now) {
    state.check(now);
    if (doubt.lapses(now)) {
      listener.usable();
    }
    backfill.startIfNeeded();
    if (!state.isWatching()) {
      return;
    }
    switch (stalls.judge(now, timeline.isBehind())) {
      case FINE -> {}
      case REOPEN -> {
        LOG.debug("The watch of {} is silent; reopening it", scope);
        state.cancelRequest();
      }
      case LIST -> {
        LOG.warn("The watch of {} stays silent about our own writes; listing again", scope);
        state.listAgain();
      }
    }
  }

  /** Decodes an object that was asked for in {@code format}. */
  Entry decode(Payload payload, Metadata metadata, Format format) {
    return new Entry(
        metadata, store.forms(), new Decoding(scope.type(), payload, metadata, format));
  }

  /** Lists one object, if it is in scope, in this reflector's encoding. */
  Optional<Entry> fetch(Key key) {
    Format format = format();
    return new Listing(transport, scope.only(key), format, _ -> {})
        .first()
        .map(object -> decode(object, object.metadata(), format));
  }

  @Override
  public void close() {
    state.close();
  }

  private void run() {
    do {
      state.pause(GATHERING);
    } while (System.nanoTime() - formsChanged < GATHERING.toNanos());
    while (!state.isClosed()) {
      ReflectorState.Step step = state.nextStep();
      try {
        if (step.isList()) {
          list(step);
        } else if (serverWasAway) {
          compareVersions(step);
        } else {
          watch(step);
        }
      } catch (ApiException e) {
        if (!step.isCancelled()) {
          recover(step, e);
        }
      } catch (Throwable e) { // Even after an Error, or the cache would freeze and look well.
        LOG.error("Following {} failed", scope, e);
        state.troubled(new Trouble(Cause.FAILING, "cannot follow " + scope + ": " + e));
        state.requireList();
        state.pause(LONGEST_PAUSE);
      }
    }
  }

  private void list(ReflectorState.Step step) {
    Format format = format();
    var items = new ListedEntries((item, metadata) -> decodeIfNew(item, metadata, format));
    Map<Key, Entry> entries;
    timeline.listBegan();
    try {
      resumeFrom =
          new Listing(transport, scope, format, step::started).readLarge(items::add, items::clear);
      entries = items.all();
    } catch (RuntimeException e) {
      timeline.listFailed();
      throw e;
    }
    LOG.debug("Listed {} of {}", entries.size(), scope);
    watchErrors = 0;
    serverWasAway = false;
    timeline.listed(entries, Versions.parse(resumeFrom));
    stalls.heard(System.nanoTime());
    state.listed(step);
    if (doubt.end()) {
      listener.usable();
    }
  }

  private Entry decodeIfNew(Payload item, Metadata metadata, Format format) {
    Entry known = store.get(metadata.key());
    boolean same =
        known != null && known.metadata().equals(metadata) && !known.lacksAny(store.forms());
    return known != null && same ? known : decode(item, metadata, format);
  }

  // After etcd is restored, a watch from a version that has yet to come again just stays silent.
  private void compareVersions(ReflectorState.Step step) {
    long present = presentVersion(step);
    serverWasAway = false;
    if (present != Versions.UNORDERED && present < timeline.watched()) {
      state.requireList();
      // An aggregated API's versions say nothing about etcd's.
      if (!scope.type().group().contains(".")) {
        listener.wentBack();
      }
    }
  }

  private long presentVersion(ReflectorState.Step step) {
    try {
      return Versions.parse(
          new Listing(transport, scope, Format.METADATA, step::started).version());
    } catch (ApiException e) {
      if (e.code() != 500) {
        throw e;
      }
      return Versions.UNORDERED; // A server that cannot list may still watch.
    }
  }

  private void watch(ReflectorState.Step step) {
    long began = System.nanoTime();
    Format format = format();
    Watching.follow(transport, scope, format, resumeFrom, step::started, new Events(format));
    if (System.nanoTime() - began < LONGEST_PAUSE.toNanos()) {
      state.pause(FIRST_PAUSE); // Something between us and the server ends watches at once.
    }
  }

  private void recover(ReflectorState.Step step, ApiException failure) {
    // One broken watch says nothing about the server. The request that follows it does.
    if (failure.code() == 0 && (serverWasAway || step.isList())) {
      doubt.unreachable(System.nanoTime());
    }
    serverWasAway |= failure.code() == 0 || failure.code() > 500;
    // 410: our version has expired. 504: the server's is older, so etcd was restored.
    if (!step.isList()
        && (failure.code() == 410
            || failure.code() == 504
            || failure.isNotFound()
            || (failure.code() == 500 && ++watchErrors >= WATCH_ERRORS_BEFORE_LIST))) {
      doubt.watchRefused(System.nanoTime());
      state.listAgain();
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
      if (state.troubled(trouble) && failure.code() != 0 && cause != Cause.NO_SUCH_KIND) {
        LOG.warn("Retrying: {}", trouble.message());
      }
    }
    long ceiling =
        Math.min(FIRST_PAUSE.toMillis() << Math.min(failures++, 10), LONGEST_PAUSE.toMillis());
    var jittered = Duration.ofMillis(ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling));
    state.pause(failure.retryAfter().orElse(jittered));
    for (int n = 0;
        failure.isNotFound() && n < PAUSES_FOR_A_MISSING_KIND && !listener.mayHaveNewKinds();
        n++) {
      state.pause(LONGEST_PAUSE);
    }
  }

  private final class Events implements Watching.Listener {
    private final Format format;

    Events(Format format) {
      this.format = format;
    }

    @Override
    public void opened() {
      doubt.watchOpened(System.nanoTime());
      state.watching();
    }

    @Override
    public void changed(Payload object) {
      Metadata metadata = object.metadata();
      listener.delivered(object);
      timeline.observed(metadata, () -> decode(object, metadata, format));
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
      watchErrors = 0;
      stalls.heard(System.nanoTime());
      state.advanced();
    }
  }
}
