package dev.ballast.api;

import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.Discovery;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Kind;
import dev.ballast.api.queue.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Supplier;

/**
 * What one controller works with during one term of leadership. It is meant for wiring alone, as a
 * Dagger component dependency or in a constructor call: a reconciler takes the parts that it uses.
 *
 * <p>When the term ends, its writer refuses every write, and its listeners, indexes, services and
 * metrics are removed. The next term gets a new reconciler.
 */
public interface Term {
  /** The shared caches. */
  Caches caches();

  /** Fresh reads, as the controller's identity. */
  Reader reader();

  /** Writes, as the controller's identity. */
  Writer writer();

  /** The kinds that the server offers. */
  Discovery discovery();

  /** Kubernetes events from this controller. */
  Events events();

  /** This controller's queue, for triggers beyond its declaration. */
  WorkQueue queue();

  /** The time. */
  InstantSource clock();

  /** The values of the flags that the controller declared. */
  Flags flags();

  /** The other controllers in this process. */
  Peers peers();

  /** The controller's own Prometheus metrics. */
  Metrics metrics();

  /** The time on which the queue waits. A test moves it together with {@link #clock}. */
  default SteadyClock steadyClock() {
    return () -> Duration.between(Instant.EPOCH, clock().instant());
  }

  /** Further loops, for a controller that has more than one job. */
  default Loops loops() {
    throw new UnsupportedOperationException("this term has no further loops");
  }

  /** A new memory for the objects of a kind that the controller watches. */
  default <V> Memory<V> memory(Kind<?> kind, Supplier<V> initial) {
    throw new UnsupportedOperationException("this term has no memory");
  }
}
