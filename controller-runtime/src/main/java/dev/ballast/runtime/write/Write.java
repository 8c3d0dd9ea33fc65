package dev.ballast.runtime.write;

import com.google.protobuf.ByteString;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.runtime.wire.Format;
import dev.ballast.runtime.wire.Payload;
import dev.ballast.runtime.wire.Request;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One write on its way.
 *
 * @param author who makes it, and how
 * @param key its object; the name is empty for {@link Verb#DELETE_ALL}
 * @param subresource empty for the object itself
 * @param body the object, the patch or the deletion's options
 * @param jsonType the media type of a JSON body
 * @param reply the format that the caller needs the reply in
 * @param subject the object as the caller knows it, for all but patches
 * @param current the server's copy as a model or as JSON, for a status
 * @param next the object that is sent, as a model or as JSON, for a create or an update
 * @param urgent whether it skips bulkheads and breakers
 */
public record Write(
    Author author,
    Verb verb,
    ResourceType type,
    Key key,
    String subresource,
    Payload body,
    String jsonType,
    Format reply,
    @Nullable Metadata subject,
    @Nullable Object current,
    @Nullable Object next,
    boolean urgent) {

  /** The verbs, as RBAC and admission tell them apart. */
  public enum Verb {
    CREATE,
    UPDATE,
    PATCH,
    DELETE,
    DELETE_ALL;

    @Override
    public String toString() {
      return this == DELETE_ALL ? "deletecollection" : name().toLowerCase(Locale.ROOT);
    }
  }

  /** The controller, its field manager, and whether the server is only to rehearse the write. */
  public record Author(String controller, String fieldManager, boolean rehearsal) {
    static final String BALLAST = "ballast";

    public static Author of(String controller) {
      return new Author(controller, BALLAST, false);
    }
  }

  public static final String JSON_PATCH = "application/json-patch+json";
  static final String APPLY = "application/apply-patch+yaml";

  public String controller() {
    return author.controller();
  }

  /** The resource, with any subresource after a slash. */
  public String resource() {
    return subresource.isEmpty() ? type.toString() : type + "/" + subresource;
  }

  /** Whether its reply is something other than the object, such as a token or a review. */
  public boolean storesNoObject() {
    return verb == Verb.CREATE && (!subresource.isEmpty() || isReview());
  }

  /** Whether it only asks the server a question, as a SubjectAccessReview does. */
  public boolean isReview() {
    return type.group().equals("authorization.k8s.io")
        || type.group().equals("authentication.k8s.io");
  }

  /** A harmless reply, for an interceptor that sends nothing. */
  public Payload pretendedReply() {
    if (verb == Verb.CREATE || verb == Verb.UPDATE) {
      return body;
    }
    return reply == Format.JSON
        ? new Payload.Document(Json.EMPTY)
        : new Payload.Protobuf(type.kind(), ByteString.EMPTY);
  }

  Request toRequest(Format format) {
    Request request =
        switch (verb) {
          case CREATE ->
              subresource.isEmpty()
                  ? Request.toCollection("POST", type, key.namespace())
                  : Request.toObject("POST", type, key, subresource);
          case UPDATE -> Request.toObject("PUT", type, key, subresource);
          case PATCH -> Request.toObject("PATCH", type, key, subresource);
          case DELETE -> Request.toObject("DELETE", type, key, subresource);
          case DELETE_ALL -> Request.toCollection("DELETE", type, key.namespace());
        };
    if (verb != Verb.DELETE && verb != Verb.DELETE_ALL) {
      request
          .query("fieldManager", fieldManager())
          .query("force", jsonType.equals(APPLY) ? "true" : "")
          .query("dryRun", author.rehearsal() ? "All" : "");
    }
    return request
        .accept(verb == Verb.DELETE_ALL ? format.acceptList() : format.acceptOne())
        .body(type.apiVersion(), body, jsonType);
  }

  // Two controllers that applied as one manager would remove each other's fields.
  private String fieldManager() {
    return jsonType.equals(APPLY) && author.fieldManager().equals(Author.BALLAST)
        ? Author.BALLAST + "-" + author.controller()
        : author.fieldManager();
  }
}
