package dev.ballast.runtime.cache;

import dev.ballast.api.object.Form;
import dev.ballast.api.object.Metadata;
import dev.ballast.runtime.wire.Format;
import dev.ballast.runtime.wire.Listing;
import dev.ballast.runtime.wire.Payload;
import dev.ballast.runtime.wire.Scope;
import dev.ballast.runtime.wire.Transport;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fills in a form that came after its store was listed. It lists once for itself, beside the watch,
 * so the store's other users notice nothing. An object that has changed meanwhile is skipped: its
 * watch event brings every form.
 */
final class Backfill {
  private static final Logger LOG = LoggerFactory.getLogger(Backfill.class);
  private static final Duration PAUSE = Duration.ofSeconds(3);

  private final Scope scope;
  private final Transport transport;
  private final Store store;
  private final ReflectorState state;
  private final AtomicBoolean running = new AtomicBoolean();

  Backfill(Scope scope, Transport transport, Store store, ReflectorState state) {
    this.scope = scope;
    this.transport = transport;
    this.store = store;
    this.state = state;
  }

  /** Lists in the background, if a form is filling and no list is under way. */
  void startIfNeeded() {
    if (store.isFilling() && state.isWatching() && running.compareAndSet(false, true)) {
      Thread.ofVirtual().name("backfill " + scope).start(this::run);
    }
  }

  private void run() {
    try {
      state.pause(Reflector.GATHERING);
      List<Form<?>> forms = store.forms();
      try {
        Format format = Format.ofAll(forms);
        new Listing(transport, scope, format, _ -> {})
            .readLarge(item -> fill(item, format), () -> {});
      } catch (RuntimeException e) {
        LOG.warn("Retrying: cannot list {}: {}", scope, e.getMessage());
      }
      // What is left is on its way through the watch, unless another form has come.
      state.await(PAUSE, () -> !store.isFilling() || !store.forms().equals(forms));
    } finally {
      running.set(false);
    }
  }

  private void fill(Payload item, Format format) {
    Metadata metadata = item.metadata();
    Entry known = store.get(metadata.key());
    if (known != null && known.metadata().equals(metadata) && known.lacksAny(store.forms())) {
      store.complete(
          known.in(store.forms(), new Decoding(scope.type(), item, known.metadata(), format)));
    }
  }
}
