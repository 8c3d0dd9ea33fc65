package dev.ballast.runtime;

import dev.ballast.api.Controller;
import dev.ballast.api.Flags;
import dev.ballast.api.Memory;
import dev.ballast.api.Reconciler;
import dev.ballast.api.SteadyClock;
import dev.ballast.api.Term;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Discovery;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Kind;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.runtime.cache.TermCaches;
import dev.ballast.runtime.events.EventRecorder;
import dev.ballast.runtime.events.EventSink;
import dev.ballast.runtime.metrics.ModuleMetrics;
import dev.ballast.runtime.wire.FreshReader;
import dev.ballast.runtime.wire.TermCalls;
import dev.ballast.runtime.wire.Transport;
import dev.ballast.runtime.write.Channel;
import dev.ballast.runtime.write.Fence;
import dev.ballast.runtime.write.ObjectWriter;
import dev.ballast.runtime.write.StatusPacing;
import dev.ballast.runtime.write.Write.Author;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * What one controller is handed for one term. <b>A module leaves nothing behind:</b> whatever it
 * adds to the process, it adds through one of these parts, and {@link #close} takes each of them
 * back.
 */
record ControllerTerm(
    TermCaches caches,
    Reader reader,
    Writer writer,
    Discovery discovery,
    EventRecorder events,
    TermLoops loops,
    ControllerClock clock,
    Flags flags,
    TermPeers peers,
    ModuleMetrics metrics,
    AtomicBoolean ended)
    implements Term, AutoCloseable {

  /** Runs none of the module's code: that is left to {@link #wire}. */
  static ControllerTerm begin(
      Controller<?> controller,
      Flags flags,
      TermPeers peers,
      Fence lease,
      SharedServices shared,
      Consumer<ApiException> onRefusal) {
    var ended = new AtomicBoolean();
    Fence fence = lease.until(ended::get);
    var calls = new TermCalls();
    var caches = new TermCaches(shared.caches(), controller.name(), controller.watched());
    var loops = new TermLoops(controller, flags, caches, calls, shared, onRefusal);
    Transport transport = shared.identities().controller(controller, calls);
    Channel channel = shared.writePath().channel(transport, fence);
    var writer = new ObjectWriter(Author.of(controller.name()), channel, shared.creates(), loops);
    // Events have a request rate of their own, or they would delay reconciles under --kube-api-qps.
    Channel eventChannel =
        shared.writePath().channel(shared.identities().controller(controller, calls), fence);
    var eventWriter =
        new ObjectWriter(
            Author.of(controller.name()), eventChannel, shared.creates(), StatusPacing.NONE);
    var events =
        new EventRecorder(
            new EventSink(eventWriter, controller.eventSource(), shared.clock()),
            shared.writeMetrics()::droppedEvent);
    return new ControllerTerm(
        caches,
        new FreshReader(transport, shared.identities().manager()),
        writer,
        shared.discovery(),
        events,
        loops,
        shared.clock(),
        flags,
        peers,
        new ModuleMetrics(shared.registry()),
        ended);
  }

  /** Makes the controller's reconciler, and throws whatever that does. */
  <T> void wire(Controller<T> controller) {
    Reconciler<T> reconciler = Finalizing.ifDeclared(controller, controller.wire(this), writer);
    try {
      loops.addOwn(controller, reconciler);
    } catch (IllegalStateException e) {
      reconciler.stop(); // The term ended meanwhile.
      throw e;
    }
  }

  @Override
  public SteadyClock steadyClock() {
    return () -> Duration.ofNanos(clock.nanoTime());
  }

  @Override
  public WorkQueue queue() {
    return loops.ownQueue();
  }

  @Override
  public <V> Memory<V> memory(Kind<?> kind, Supplier<V> initial) {
    return new ObjectMemory<>(caches, kind, initial);
  }

  /** Sends what events are left, and returns whether nothing is under way. */
  boolean flush() {
    events.send(true);
    return loops.isIdle() && events.isIdle();
  }

  @Override
  public void close() {
    ended.set(true);
    loops.close();
    peers.close();
    metrics.close();
    caches.close();
  }
}
