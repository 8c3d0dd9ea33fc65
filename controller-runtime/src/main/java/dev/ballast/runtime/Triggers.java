package dev.ballast.runtime;

import dev.ballast.api.MappedKind;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.runtime.cache.TermCaches;
import dev.ballast.runtime.queue.BlockingKeyQueue;
import dev.ballast.runtime.queue.KeyQueue.Cause;
import java.time.Duration;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Queues the keys that a declaration asks for, until the term's caches are closed.
 *
 * @param running until it holds, what the caches report is the start-up scan
 */
record Triggers(TermCaches caches, BlockingKeyQueue queue, BooleanSupplier running) {
  /** Each object of {@code kind}, whenever it changes. */
  void objectsOf(Kind<?> kind) {
    caches.follow(kind, this::changed);
  }

  /** The controlling owner of each object of {@code owned}, if it is an {@code owner}. */
  void ownersOf(Kind<?> owned, ResourceType owner, Duration folding) {
    caches.follow(
        owned,
        (before, after) -> {
          wakeOwner(owner, after, folding);
          if (before != null && (after == null || !before.owners().equals(after.owners()))) {
            wakeOwner(owner, before, folding);
          }
        });
  }

  /** The keys that a module's mapper names. */
  <W> void mapped(MappedKind<W> mapped, Duration folding) {
    caches
        .of(mapped.kind())
        .onChange(change -> {
          for (Key key : mapped.mapper().keys(change, caches)) {
            if (running.getAsBoolean()) {
              queue.fold(key, folding);
            } else {
              queue.add(key, Cause.SCAN);
            }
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

  private void wakeOwner(ResourceType type, @Nullable Metadata owned, Duration folding) {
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
}
