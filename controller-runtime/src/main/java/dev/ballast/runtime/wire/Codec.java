package dev.ballast.runtime.wire;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.ballast.api.object.Form;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.ResourceType;

/** Converts between payloads and the forms that controllers hold. */
public final class Codec {
  private Codec() {}

  /** Decodes a payload that was asked for in the form's {@link Format}. */
  public static <T> T decode(Form<T> form, Payload payload) {
    return new Decoder(payload, payload.metadata()).as(form);
  }

  /** Encodes a model, or anything else as JSON. */
  public static Payload encode(ResourceType type, Object object) {
    return object instanceof Message model
        ? new Payload.Protobuf(type.kind(), model.toByteString())
        : new Payload.Document(typed(type, Json.of(object)));
  }

  /** Adds the kind that items of a built-in list lack, and that the server requires. */
  public static Json typed(ResourceType type, Json object) {
    return object.at("kind").exists() && object.at("apiVersion").exists()
        ? object
        : object.with("apiVersion", type.apiVersion()).with("kind", type.kind());
  }

  @SuppressWarnings("unchecked") // A message's parser yields its own type.
  public static <M extends Message> M parse(M prototype, ByteString bytes) {
    try {
      return (M) prototype.getParserForType().parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw Fields.malformed(e);
    }
  }

  static ByteString bytes(Payload payload) {
    if (payload instanceof Payload.Protobuf protobuf) {
      return protobuf.bytes();
    }
    throw new IllegalArgumentException("the server sent JSON where protobuf was asked for");
  }

  /** The document in a reply that was asked for as JSON. */
  public static Json json(Payload payload) {
    if (payload instanceof Payload.Document(Json json)) {
      return json;
    }
    throw new IllegalArgumentException("the server sent protobuf where JSON was asked for");
  }
}
