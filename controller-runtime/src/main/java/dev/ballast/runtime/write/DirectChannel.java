package dev.ballast.runtime.write;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Selector;
import dev.ballast.runtime.wire.Format;
import dev.ballast.runtime.wire.Listing;
import dev.ballast.runtime.wire.Payload;
import dev.ballast.runtime.wire.Request;
import dev.ballast.runtime.wire.Scope;
import dev.ballast.runtime.wire.Transport;
import java.util.Optional;

/** Sends writes with nothing in between. */
public final class DirectChannel implements Channel {
  private final Transport transport;

  public DirectChannel(Transport transport) {
    this.transport = transport;
  }

  @Override
  public Payload send(Write write) {
    return send(write, write.toRequest(write.reply()));
  }

  Payload send(Write write, Request request) {
    if (write.verb() != Write.Verb.DELETE_ALL) {
      return transport.send(request);
    }
    transport.sendAndDiscard(request); // The reply lists every object that went.
    return new Payload.Document(Json.EMPTY);
  }

  @Override
  public Optional<Payload> lookUp(ResourceType type, Key key, Format format) {

    var scope = new Scope(type, key.namespace(), key.name(), Selector.EVERYTHING);
    return new Listing(transport, scope, format, _ -> {}).first();
  }

  @Override
  public void gone(ResourceType type, Metadata object) {
    // There is no cache to tell.
  }
}
