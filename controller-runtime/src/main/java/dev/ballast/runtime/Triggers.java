package dev.ballast.runtime;

import dev.ballast.api.Controller;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.runtime.cache.CacheHold;
import dev.ballast.runtime.queue.BlockingKeyQueue;
import dev.ballast.runtime.queue.KeyQueue.Cause;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Queues the keys that a declaration asks for: its kind's objects, and the owners of what it owns.
 */
final class Triggers implements AutoCloseable {
  private final List<Runnable> subscriptions = new ArrayList<>();
  private final BlockingKeyQueue queue;
  private final Duration folding;
  private final BooleanSupplier running;

  /** Until {@code running} holds, what the caches report is the start-up scan. */
  Triggers(
      Controller<?> controller,
      Map<Kind<?>, CacheHold<?>> holds,
      BlockingKeyQueue queue,
      BooleanSupplier running) {
    this.queue = queue;
    this.folding = controller.folding();
    this.running = running;
    controller
        .kind()
        .ifPresent(kind -> {
          subscriptions.add(Objects.requireNonNull(holds.get(kind)).follow(this::changed));
          for (Kind<?> owned : controller.owned()) {
            subscriptions.add(
                Objects.requireNonNull(holds.get(owned))
                    .follow((before, after) -> {
                      wakeOwner(kind.type(), after);
                      if (before != null
                          && (after == null || !before.owners().equals(after.owners()))) {
                        wakeOwner(kind.type(), before);
                      }
                    }));
          }
        });
  }

  private void changed(@Nullable Metadata before, @Nullable Metadata after) {
    Key key = Objects.requireNonNull(after != null ? after : before).key();
    if (before == null && !running.getAsBoolean()) {
      queue.add(key, Cause.SCAN);
    } else {
      boolean sameSpec =
          before != null && after != null && before.generation() == after.generation();
      queue.add(key, sameSpec ? Cause.CHANGE : Cause.NEW_SPEC);
    }
  }

  private void wakeOwner(ResourceType type, @Nullable Metadata owned) {
    // The scan has every owner queued already.
    if (owned == null || !running.getAsBoolean()) {
      return;
    }
    owned
        .controller()
        .filter(owner -> owner.is(type))
        .map(owner -> new Key(type.namespaced() ? owned.namespace() : "", owner.name()))
        .ifPresent(key -> queue.fold(key, folding));
  }

  @Override
  public void close() {
    subscriptions.forEach(Runnable::run);
  }
}
