package dev.ballast.runtime.write;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.runtime.cache.Versions;
import dev.ballast.runtime.cache.WriteThrough;
import dev.ballast.runtime.metrics.WriteMetrics;
import dev.ballast.runtime.wire.Format;
import dev.ballast.runtime.wire.Payload;
import dev.ballast.runtime.wire.Refusals;
import dev.ballast.runtime.wire.Request;
import dev.ballast.runtime.wire.Transport;
import dev.ballast.runtime.write.Write.Verb;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * What every controller's writes go through: fence, interceptors, lane, server, and then caches.
 */
public final class WritePath {

  private final List<WriteInterceptor> interceptors = new CopyOnWriteArrayList<>();
  private final DirectChannel watcher;
  private final WriteThrough caches;
  private final Lanes lanes;
  private final InFlight inFlight;
  private final WriteMetrics metrics;

  /** {@code watcher} is the identity that lists and watches. */
  public WritePath(
      Transport watcher,
      WriteThrough caches,
      Lanes lanes,
      InFlight inFlight,
      WriteMetrics metrics) {
    this.watcher = new DirectChannel(watcher);
    this.caches = caches;
    this.lanes = lanes;
    this.inFlight = inFlight;
    this.metrics = metrics;
  }

  public void intercept(WriteInterceptor interceptor) {
    interceptors.add(interceptor);
  }

  /** The path for one identity in one term. */
  public Channel channel(Transport identity, Fence fence) {
    return new Guarded(new DirectChannel(identity), fence);
  }

  private final class Guarded implements Channel {
    private final DirectChannel server;
    private final Fence fence;

    Guarded(DirectChannel server, Fence fence) {
      this.server = server;
      this.fence = fence;
    }

    @Override
    public Payload send(Write write) {
      fence.check();
      for (WriteInterceptor interceptor : interceptors) {
        Optional<Payload> pretended = interceptor.before(write);
        if (pretended.isPresent()) {
          return pretended.get();
        }
      }
      return write.urgent() ? deliver(write) : lanes.pass(write, () -> deliver(write));
    }

    private Payload deliver(Write write) {
      Format format = caches.replyFormat(write.type(), write.key(), write.reply());
      long newest = caches.newestVersion(write.type(), write.key());
      inFlight.begin();
      try {
        fence.check();
        Request request =
            write
                .toRequest(format)
                .onlyWith(fence.clearance())
                .beforeEachAttempt(inFlight::attempting);
        Payload reply = server.send(write, request);
        metrics.sent(write, "ok");
        if (!write.author().rehearsal()) {
          record(write, reply, format, newest);
        }
        return reply;
      } catch (ApiException e) {
        metrics.sent(write, e.isConflict() ? "conflict" : "failed");
        if (Refusals.isOutcomeUnknown(e) || e.code() == 409 || e.isNotFound()) {
          caches.suspect(write.type(), write.key());
        }
        if (Refusals.isOutcomeUnknown(e)) {
          inFlight.outcomeUnknown();
        }
        throw e;
      } finally {
        inFlight.end();
      }
    }

    @Override
    public Optional<Payload> lookUp(ResourceType type, Key key, Format format) {
      Optional<Payload> found = watcher.lookUp(type, key, format);
      found.ifPresent(object -> caches.written(type, object, object.metadata(), format));
      return found;
    }

    @Override
    public void gone(ResourceType type, Metadata object) {
      caches.deleted(type, object);
    }
  }

  private void record(Write write, Payload reply, Format format, long newestBefore) {
    Metadata subject = write.subject();
    if (write.verb() == Verb.DELETE_ALL || write.storesNoObject()) {
      caches.suspect(write.type(), write.key());
      return;
    }
    if (write.verb() == Verb.DELETE && subject != null && reply.isStatus()) {
      caches.deleted(write.type(), subject);
      return;
    }
    Metadata metadata = reply.metadata();
    if (write.subresource().equals("scale")) {
      caches.expect(write.type(), metadata);
    } else if (write.verb() == Verb.DELETE && subject != null && !metadata.isDeleting()) {
      caches.deleted(write.type(), subject);
    } else if (metadata.isDeleting() && metadata.finalizers().isEmpty() && reply.hasNoGrace()) {
      caches.deleted(write.type(), metadata);
    } else {
      caches.written(write.type(), reply, metadata, format);
      if (write.verb() == Verb.CREATE && isOlder(metadata, newestBefore)) {

        caches.distrustAll();
      }
    }
  }

  private static boolean isOlder(Metadata created, long newestBefore) {
    long version = Versions.parse(created.version());
    return version > 0 && version <= newestBefore;
  }
}
