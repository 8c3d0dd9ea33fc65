package dev.ballast.runtime.write;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.ballast.api.object.Custom;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import java.util.List;
import java.util.function.UnaryOperator;

/** A whole object that is about to be sent, whether a model or JSON. */
sealed interface Editable {
  static Editable of(Object object) {
    return switch (object) {
      case Message model -> new Model(model);
      case Json json -> new Document(json);
      case Custom<?, ?> custom -> new Document(custom.json());
      default ->
          throw new IllegalArgumentException(
              "a "
                  + object.getClass().getSimpleName()
                  + " is only part of an object: patch it, or use the whole kind");
    };
  }

  /** The model or the JSON. */
  Object value();

  Metadata metadata();

  Key key();

  String generateName();

  Editable named(String name);

  /** The server keeps its own when none are sent, and is spared a third of the bytes. */
  Editable withoutManagedFields();

  record Model(Message value) implements Editable {
    @Override
    public Metadata metadata() {
      return Metadata.of(meta());
    }

    @Override
    public Key key() {
      return new Key(meta().getNamespace(), meta().getName());
    }

    @Override
    public String generateName() {
      return meta().getGenerateName();
    }

    @Override
    public Editable named(String name) {
      return edit(meta -> meta.setName(name));
    }

    @Override
    public Editable withoutManagedFields() {
      return meta().getManagedFieldsCount() == 0
          ? this
          : edit(ObjectMeta.Builder::clearManagedFields);
    }

    private Editable edit(UnaryOperator<ObjectMeta.Builder> change) {
      return new Model(
          value.toBuilder().setField(field(), change.apply(meta().toBuilder()).build()).build());
    }

    private ObjectMeta meta() {
      return (ObjectMeta) value.getField(field());
    }

    private FieldDescriptor field() {
      return value.getDescriptorForType().findFieldByNumber(1);
    }
  }

  record Document(Json value) implements Editable {
    @Override
    public Metadata metadata() {
      return Metadata.of(value);
    }

    @Override
    public Key key() {
      return metadata().key();
    }

    @Override
    public String generateName() {
      return value.at("metadata", "generateName").text();
    }

    @Override
    public Editable named(String name) {
      return new Document(value.with(List.of("metadata", "name"), name));
    }

    @Override
    public Editable withoutManagedFields() {
      return new Document(value.with(List.of("metadata", "managedFields"), null));
    }
  }
}
