package dev.ballast.runtime.write;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Pace;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Scale;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.runtime.wire.Codec;
import dev.ballast.runtime.wire.FreshReader;
import dev.ballast.runtime.wire.Payload;
import dev.ballast.runtime.wire.Refusals;
import dev.ballast.runtime.write.Write.Author;
import java.time.Duration;
import java.util.List;

/** The API's writer: turns each call into a {@link Write}, and its reply into the caller's form. */
public final class ObjectWriter implements Writer {
  private final Author author;
  private final Writes writes;
  private final Channel channel;
  private final RepeatableCreates creates;
  private final StatusPacing pacing;

  public ObjectWriter(
      Author author, Channel channel, RepeatableCreates creates, StatusPacing pacing) {
    this.author = author;
    this.writes = new Writes(author);
    this.channel = channel;
    this.creates = creates;
    this.pacing = pacing;
  }

  @Override
  public <T> T create(Kind<T> kind, T object) {
    return create(kind, object, "");
  }

  @Override
  public <T> T create(Kind<T> kind, T object, String slot) {
    Editable whole = Editable.of(object);
    Metadata metadata = whole.metadata();
    if (!metadata.name().isEmpty() || whole.generateName().isEmpty() || author.rehearsal()) {
      return send(kind, writes.create(kind, whole));
    }
    Payload created =
        creates.create(
            channel,
            kind.type(),
            metadata,
            whole.generateName(),
            slot,
            name -> writes.create(kind, whole.named(name)));
    return Codec.decode(kind.form(), created);
  }

  @Override
  public Json createOn(ResourceType type, Key key, String subresource, Json body) {
    return Codec.json(channel.send(writes.createOn(type, key, subresource, body)));
  }

  @Override
  public <T> T update(Kind<T> kind, T object) {
    return update(kind, object, "");
  }

  @Override
  public <T> T update(Kind<T> kind, T object, String subresource) {
    return send(kind, writes.update(kind, subresource, null, Editable.of(object), false));
  }

  @Override
  public <T> T updateStatus(Kind<T> kind, T current, T next, Pace pace) {
    Editable before = Editable.of(current);
    Editable after = Editable.of(next);
    Key key = before.key();
    if (SemanticEquality.same(before.value(), after.value())) {
      pacing.settled(kind.type(), key);
      return current;
    }
    if (!pacing.admits(kind.type(), key, pace)) {
      return current;
    }
    T written = send(kind, writes.update(kind, "status", before, after, pace == Pace.URGENT));
    pacing.settled(kind.type(), key);
    return written;
  }

  @Override
  public <T> T patch(Kind<T> kind, Key key, Patch patch) {
    return send(kind, writes.patch(kind, key, patch));
  }

  @Override
  public <T> T jsonPatch(Kind<T> kind, Key key, String subresource, List<?> operations) {
    return send(kind, writes.jsonPatch(kind, key, subresource, Json.of(operations)));
  }

  @Override
  public boolean delete(ResourceType type, Metadata object, Deletion how) {
    return delete(type, object, writes.delete(type, object, how, null));
  }

  @Override
  public boolean delete(ResourceType type, Metadata object, Deletion how, Duration grace) {
    return delete(type, object, writes.delete(type, object, how, grace));
  }

  private boolean delete(ResourceType type, Metadata object, Write deletion) {
    try {
      channel.send(deletion);
      return true;
    } catch (ApiException e) {
      // With the UID as the only precondition, a conflict says that the name has a new bearer.
      boolean replaced = e.isConflict() && e.getMessage().contains("UID in");
      if (!replaced && !(e.isNotFound() && e.reason().equals(Refusals.NOT_FOUND))) {
        throw e;
      }
      channel.gone(type, object);
      return false;
    }
  }

  @Override
  public void deleteAll(ResourceType type, String namespace) {
    channel.send(writes.deleteAll(type, namespace));
  }

  @Override
  public Scale scale(ResourceType type, Scale current, int replicas) {
    return FreshReader.scaleIn(channel.send(writes.scale(type, current, replicas)));
  }

  @Override
  public Writer as(String fieldManager) {
    return new ObjectWriter(
        new Author(author.controller(), fieldManager, author.rehearsal()),
        channel,
        creates,
        pacing);
  }

  @Override
  public Writer rehearsal() {
    return new ObjectWriter(
        new Author(author.controller(), author.fieldManager(), true),
        channel,
        creates,
        StatusPacing.NONE);
  }

  private <T> T send(Kind<T> kind, Write write) {
    return Codec.decode(kind.form(), channel.send(write));
  }
}
