package dev.ballast.runtime.wire;

import com.google.protobuf.ByteString;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Timestamps;
import io.kubernetes.client.proto.Meta;
import java.time.Instant;
import java.util.List;

/** One object as it travels, not yet decoded. */
public sealed interface Payload {
  /** Reads the metadata alone. */
  Metadata metadata();

  /** Who has written the object. */
  List<ManagedFields> managedFields();

  /** Whether its deletion's grace period is zero, so that only finalizers can keep it. */
  boolean hasNoGrace();

  /** Whether it is a {@code Status} in place of an object. */
  boolean isStatus();

  /** One entry of {@code metadata.managedFields}. */
  record ManagedFields(String manager, String subresource, Instant time) {
    public static ManagedFields of(Meta.ManagedFieldsEntry entry) {
      return new ManagedFields(
          entry.getManager(), entry.getSubresource(), Timestamps.read(entry.getTime()));
    }

    public static ManagedFields of(Json entry) {
      return new ManagedFields(
          entry.at("manager").text(),
          entry.at("subresource").text(),
          entry.at("time").instant().orElse(Instant.EPOCH));
    }
  }

  /** A protobuf message, outside its envelope. */
  record Protobuf(String kind, ByteString bytes) implements Payload {
    @Override
    public Metadata metadata() {
      return MetadataDecoder.decode(Fields.first(bytes, 1));
    }

    @Override
    public List<ManagedFields> managedFields() {
      var meta = Codec.parse(Meta.ObjectMeta.getDefaultInstance(), Fields.first(bytes, 1));
      return meta.getManagedFieldsList().stream().map(ManagedFields::of).toList();
    }

    @Override
    public boolean hasNoGrace() {
      for (var field = new Fields(Fields.first(bytes, 1)); field.next(); ) {
        if (field.number() == Meta.ObjectMeta.DELETIONGRACEPERIODSECONDS_FIELD_NUMBER) {
          return field.integer() == 0;
        }
      }
      return false;
    }

    @Override
    public boolean isStatus() {
      return kind.equals("Status");
    }
  }

  /** A JSON document. */
  record Document(Json json) implements Payload {
    @Override
    public Metadata metadata() {
      return Metadata.of(json);
    }

    @Override
    public List<ManagedFields> managedFields() {
      return json.at("metadata", "managedFields").list().stream().map(ManagedFields::of).toList();
    }

    @Override
    public boolean hasNoGrace() {
      return json.at("metadata", "deletionGracePeriodSeconds").number(-1) == 0;
    }

    @Override
    public boolean isStatus() {
      return json.at("kind").text().equals("Status") && json.at("apiVersion").text().equals("v1");
    }
  }
}
