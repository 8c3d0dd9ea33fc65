package dev.ballast.runtime;

import dev.ballast.api.Controller;
import dev.ballast.api.Flags;
import dev.ballast.api.Term;
import dev.ballast.api.client.Discovery;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.runtime.cache.TermCaches;
import dev.ballast.runtime.events.EventRecorder;
import dev.ballast.runtime.events.EventSink;
import dev.ballast.runtime.metrics.ModuleMetrics;
import dev.ballast.runtime.queue.BlockingKeyQueue;
import dev.ballast.runtime.wire.FreshReader;
import dev.ballast.runtime.wire.Transport;
import dev.ballast.runtime.write.Channel;
import dev.ballast.runtime.write.Fence;
import dev.ballast.runtime.write.ObjectWriter;
import dev.ballast.runtime.write.Pacer;
import dev.ballast.runtime.write.StatusPacing;
import dev.ballast.runtime.write.TermEndedException;
import dev.ballast.runtime.write.Write.Author;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicBoolean;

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
    BlockingKeyQueue queue,
    InstantSource clock,
    Flags flags,
    TermPeers peers,
    ModuleMetrics metrics,
    Pacer pacer,
    AtomicBoolean ended)
    implements Term, AutoCloseable {

  static ControllerTerm begin(
      Controller<?> controller, Flags flags, TermPeers peers, Fence lease, SharedServices shared) {
    var ended = new AtomicBoolean();
    Fence fence =
        () -> {
          if (ended.get()) {
            throw new TermEndedException();
          }
          lease.check();
        };
    var queue = new BlockingKeyQueue(Math.max(1, controller.workers(flags)), controller.retries());
    var pacer = new Pacer(shared.room(), System::nanoTime, queue::add);
    StatusPacing pacing =
        controller
            .kind()
            .map(kind -> StatusPacing.of(kind.type(), pacer, queue, shared.writeMetrics()))
            .orElse(StatusPacing.NONE);
    Transport transport = shared.identities().controller(controller.account());
    Channel channel = shared.writePath().channel(transport, fence);
    var writer = new ObjectWriter(Author.of(controller.name()), channel, shared.creates(), pacing);

    // Events have a request rate of their own, or they would delay reconciles under --kube-api-qps.
    Channel eventChannel =
        shared.writePath().channel(shared.identities().controller(controller.account()), fence);
    var eventWriter =
        new ObjectWriter(
            Author.of(controller.name()), eventChannel, shared.creates(), StatusPacing.NONE);
    var events =
        new EventRecorder(
            new EventSink(eventWriter, controller.eventSource(), shared.clock()),
            shared.writeMetrics()::droppedEvent);

    return new ControllerTerm(
        new TermCaches(shared.caches(), controller.name(), controller.watched()),
        new FreshReader(transport),
        writer,
        shared.discovery(),
        events,
        queue,
        shared.clock(),
        flags,
        peers,
        new ModuleMetrics(shared.registry()),
        pacer,
        ended);
  }

  @Override
  public void close() {
    ended.set(true);
    queue.close();
    pacer.close();
    peers.close();
    metrics.close();
    caches.close();
  }
}
