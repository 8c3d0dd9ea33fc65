package dev.ballast.runtime.coexistence;

import com.google.protobuf.Message;
import dev.ballast.api.object.Difference;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.runtime.wire.Codec;
import dev.ballast.runtime.wire.Format;
import dev.ballast.runtime.wire.Payload;
import dev.ballast.runtime.write.Write;
import dev.ballast.runtime.write.Write.Verb;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A write that a dry run kept back, and what it would have changed. */
record Intention(Write write) {
  private static final int SHOWN = 20;

  /** The same for every attempt, although each create of a pod picks a new name. */
  String headline() {
    String object =
        write.verb() == Verb.DELETE_ALL
            ? "in " + write.key().namespace()
            : parent()
                .map(owner ->
                    "for " + owner.kind() + " " + new Key(write.key().namespace(), owner.name()))
                .orElse(write.key().toString());
    return "%s would %s %s %s"
        .formatted(write.controller(), write.verb(), write.resource(), object);
  }

  /** The owner of the object that would be created. */
  Optional<Owner> parent() {
    return write.verb() == Verb.CREATE ? write.body().metadata().controller() : Optional.empty();
  }

  /** The format in which {@link #differences} takes the server's copy. */
  Format format() {
    return write.next() instanceof Message ? Format.PROTOBUF : Format.JSON;
  }

  /** What would change; empty if {@code stored} is no longer what the write was decided on. */
  Optional<List<Difference>> differences(Optional<Payload> stored) {
    Metadata subject = write.subject();
    return switch (write.verb()) {
      case DELETE_ALL -> Optional.of(List.of());
      case CREATE ->
          write.storesNoObject()
              ? stored.map(_ -> List.of())
              : stored.isPresent()
                  ? Optional.empty()
                  : Optional.of(Difference.between(null, write.next()));
      case PATCH ->
          write.jsonType().equals(Write.JSON_PATCH)
              ? stored.flatMap(now ->
                  nonEmpty(Difference.ofOperations(Codec.json(now), Codec.json(write.body()))))
              : nonEmpty(
                  patched(stored.map(Codec::json).orElse(Json.EMPTY), Codec.json(write.body())));
      case DELETE -> stored.filter(now -> isStill(subject, now)).map(_ -> List.of());
      case UPDATE ->
          stored.filter(now -> isStill(subject, now)).flatMap(now -> nonEmpty(updated(now)));
    };
  }

  String report(List<Difference> differences) {
    String shown =
        differences.stream()
            .limit(SHOWN)
            .map(Difference::toString)
            .collect(Collectors.joining("; "));
    int more = differences.size() - SHOWN;
    return headline()
        + (shown.isEmpty() ? "" : ": " + shown)
        + (more > 0 ? "; and " + more + " more" : "");
  }

  private List<Difference> updated(Payload stored) {
    if (write.next() instanceof Message next && stored instanceof Payload.Protobuf protobuf) {
      return Difference.between(
          Codec.parse(next.getDefaultInstanceForType(), protobuf.bytes()), next);
    }
    Json before = Codec.json(stored);
    Json body = Codec.json(write.body());
    return write.subresource().equals("scale")
        ? patched(before, Json.EMPTY.with("spec", body.at("spec")))
        : Difference.between(Codec.typed(write.type(), before), body);
  }

  // A strategic patch names only the list items that it changes; the others are not removed.
  private List<Difference> patched(Json before, Json patch) {
    boolean replacesLists = write.jsonType().equals("application/merge-patch+json");
    return Difference.between(
            Codec.typed(write.type(), before), Codec.typed(write.type(), merged(before, patch)))
        .stream()
        .filter(change -> replacesLists || change.after().exists() || !change.path().contains("["))
        .toList();
  }

  private static Json merged(Json target, Json patch) {
    if (!(patch.plain() instanceof Map)) {
      return patch;
    }
    Json result = target.plain() instanceof Map ? target : Json.EMPTY;
    for (var field : patch.fields().entrySet()) {
      result = result.with(field.getKey(), merged(result.at(field.getKey()), field.getValue()));
    }
    return result;
  }

  private static boolean isStill(@Nullable Metadata subject, Payload stored) {
    return subject == null
        || subject.version().isEmpty()
        || subject.version().equals(stored.metadata().version());
  }

  private static Optional<List<Difference>> nonEmpty(List<Difference> differences) {
    return Optional.of(differences).filter(found -> !found.isEmpty());
  }
}
