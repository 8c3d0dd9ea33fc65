package dev.ballast.runtime.write;

import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Scale;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.runtime.wire.Codec;
import dev.ballast.runtime.wire.Format;
import dev.ballast.runtime.wire.Payload;
import dev.ballast.runtime.write.Write.Author;
import dev.ballast.runtime.write.Write.Verb;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Spells one author's intentions as the API server wants them. */
record Writes(Author author) {
  Write create(Kind<?> kind, Editable object) {
    return whole(Verb.CREATE, kind, "", null, object, false);
  }

  Write update(
      Kind<?> kind, String subresource, @Nullable Editable current, Editable next, boolean urgent) {
    return whole(Verb.UPDATE, kind, subresource, current, next, urgent);
  }

  private Write whole(
      Verb verb,
      Kind<?> kind,
      String subresource,
      @Nullable Editable current,
      Editable next,
      boolean urgent) {
    Metadata metadata = next.metadata();
    return new Write(
        author,
        verb,
        kind.type(),
        checked(kind.type(), metadata.key()),
        subresource,
        Codec.encode(kind.type(), next.withoutManagedFields().value()),
        Format.JSON_TYPE,
        Format.of(kind.form()),
        metadata,
        current == null ? null : current.value(),
        next.value(),
        urgent);
  }

  Write patch(Kind<?> kind, Key key, Patch patch) {
    Json body = patch.body();
    String mediaType =
        switch (patch.style()) {
          case MERGE -> "application/merge-patch+json";
          case STRATEGIC -> "application/strategic-merge-patch+json";
          case APPLY -> Write.APPLY;
        };
    if (patch.style() == Patch.Style.APPLY) {
      body = Codec.typed(kind.type(), body).with(List.of("metadata", "name"), key.name());
    }
    return json(
        Verb.PATCH,
        kind.type(),
        key,
        patch.subresource(),
        body,
        mediaType,
        Format.of(kind.form()),
        null);
  }

  Write jsonPatch(Kind<?> kind, Key key, String subresource, Json operations) {
    return json(
        Verb.PATCH,
        kind.type(),
        key,
        subresource,
        operations,
        Write.JSON_PATCH,
        Format.of(kind.form()),
        null);
  }

  Write createOn(ResourceType type, Key key, String subresource, Json body) {
    return json(Verb.CREATE, type, key, subresource, body, Format.JSON_TYPE, Format.JSON, null);
  }

  Write delete(ResourceType type, Metadata object, Deletion how, @Nullable Duration grace) {
    Json preconditions =
        Json.EMPTY
            .with("uid", object.uid())
            .with("resourceVersion", how.onlyIfUnchanged() ? object.version() : null);
    Json options = options(how).with("preconditions", preconditions);
    if (grace != null) {
      options = options.with("gracePeriodSeconds", grace.toSeconds());
    }
    return json(
        Verb.DELETE, type, object.key(), "", options, Format.JSON_TYPE, Format.METADATA, object);
  }

  Write deleteAll(ResourceType type, String namespace) {
    Json options = options(Deletion.BACKGROUND);
    return json(
        Verb.DELETE_ALL,
        type,
        new Key(namespace, ""),
        "",
        options,
        Format.JSON_TYPE,
        Format.METADATA,
        null);
  }

  private Json options(Deletion how) {
    String policy =
        switch (how.propagation()) {
          case BACKGROUND -> "Background";
          case FOREGROUND -> "Foreground";
          case ORPHAN -> "Orphan";
        };
    return Json.of(Map.of("apiVersion", "v1", "kind", "DeleteOptions", "propagationPolicy", policy))
        .with("gracePeriodSeconds", how.immediate() ? 0 : null)
        .with("dryRun", author.rehearsal() ? List.of("All") : null);
  }

  Write scale(ResourceType type, Scale current, int replicas) {
    Metadata target = current.metadata();
    var metadata =
        Map.of(
            "name",
            target.name(),
            "namespace",
            target.namespace(),
            "uid",
            target.uid(),
            "resourceVersion",
            target.version());
    // With no kind given, the server assumes whichever Scale the resource takes.
    Json scale = Json.of(Map.of("metadata", metadata, "spec", Map.of("replicas", replicas)));
    return json(
        Verb.UPDATE, type, target.key(), "scale", scale, Format.JSON_TYPE, Format.JSON, target);
  }

  private Write json(
      Verb verb,
      ResourceType type,
      Key key,
      String subresource,
      Json body,
      String mediaType,
      Format reply,
      @Nullable Metadata subject) {
    var payload = new Payload.Document(body);
    return new Write(
        author,
        verb,
        type,
        checked(type, key),
        subresource,
        payload,
        mediaType,
        reply,
        subject,
        null,
        null,
        false);
  }

  // Without its namespace, a request would go to the whole cluster's collection.
  private static Key checked(ResourceType type, Key key) {
    if (type.namespaced() && key.namespace().isEmpty()) {
      throw new IllegalArgumentException(type.kind() + " '" + key.name() + "' needs a namespace");
    }
    return key;
  }
}
