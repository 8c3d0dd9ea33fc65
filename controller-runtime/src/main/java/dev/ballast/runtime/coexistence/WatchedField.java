package dev.ballast.runtime.coexistence;

import com.google.protobuf.Message;
import dev.ballast.api.cache.Change;
import dev.ballast.api.object.Described;
import dev.ballast.api.object.Form;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.runtime.wire.Payload.ManagedFields;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One field of an object, as far as it shows who wrote it.
 *
 * <p>The stock manager's controllers share one entry in {@code managedFields}, so a new stamp on it
 * may be any one's. It is the field's controller only if the field has changed too.
 *
 * @param value a hash of the field's value
 * @param stockOwners the stock manager's entries that own the field, or a part of it
 */
record WatchedField(Metadata metadata, int value, List<ManagedFields> stockOwners)
    implements Described {

  /** A projection that shares the watch of {@code watched}. */
  static Kind<WatchedField> kind(Kind<?> watched, List<String> path) {
    Form<?> source = watched.form();
    while (source instanceof Form.Projection<?, ?> projection) {
      source = projection.source();
    }
    if (source instanceof Form.LeanPod) {
      source = Kinds.WHOLE_POD.form();
    }
    Form<?> whole = source instanceof Form.Model ? source : new Form.Document();
    return new Kind<>(watched.type(), whole, watched.selector())
        .projectedWith((metadata, object) -> of(metadata, object, path));
  }

  static WatchedField of(Metadata metadata, Object object, List<String> path) {
    Object field = object;
    for (String name : path) {
      field = member(field, name);
    }
    List<ManagedFields> owners =
        object instanceof Message model
            ? stockOwners(model, path)
            : stockOwners((Json) object, path);
    return new WatchedField(metadata, Objects.hashCode(field), owners);
  }

  /** The stock manager's entries, if it is they that made {@code change}. */
  static List<ManagedFields> writersOf(Change<WatchedField> change) {
    WatchedField before = change.before();
    WatchedField after = change.after();
    if (after == null || (before != null && before.value == after.value)) {
      return List.of();
    }
    // Of an object that is first seen, only the write that created it is known to have set the
    // field.
    return after.stockOwners.stream()
        .filter(entry ->
            before == null
                ? !entry.time().isAfter(after.metadata.created().plusSeconds(1))
                : !before.stockOwners.contains(entry))
        .toList();
  }

  private static @Nullable Object member(@Nullable Object parent, String name) {
    return switch (parent) {
      case Json json -> json.at(name);
      case Message model ->
          Optional.ofNullable(model.getDescriptorForType().findFieldByName(name))
              .map(model::getField)
              .orElse(null);
      case List<?> map ->
          map.stream().filter(entry -> name.equals(member(entry, "key"))).findFirst().orElse(null);
      case null, default -> null;
    };
  }

  private static List<ManagedFields> stockOwners(Message model, List<String> path) {
    return !(member(model, "metadata") instanceof ObjectMeta metadata)
        ? List.of()
        : metadata.getManagedFieldsList().stream()
            .filter(
                entry -> entry.getManager().equals(Rivalry.STOCK_MANAGER) && entry.hasFieldsV1())
            .filter(entry -> owns(Json.parse(entry.getFieldsV1().getRaw().toStringUtf8()), path))
            .map(ManagedFields::of)
            .toList();
  }

  private static List<ManagedFields> stockOwners(Json object, List<String> path) {
    return object.at("metadata", "managedFields").list().stream()
        .filter(entry ->
            entry.at("manager").text().equals(Rivalry.STOCK_MANAGER)
                && owns(entry.at("fieldsV1"), path))
        .map(ManagedFields::of)
        .toList();
  }

  private static boolean owns(Json fields, List<String> path) {
    return fields.at(path.stream().map(name -> "f:" + name).toArray(String[]::new)).exists();
  }
}
