package dev.ballast.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Timestamps;
import io.kubernetes.client.proto.IntStr.IntOrString;
import io.kubernetes.client.proto.Meta;
import io.kubernetes.client.proto.Resource.Quantity;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** JSON as Kubernetes' own Go code prints and reads it. */
public final class KubernetesJson {
  /** Embedded structs, whose fields JSON has in the enclosing object. */
  private static final Set<String> INLINE =
      Set.of("volumeSource", "localObjectReference", "handler", "ephemeralContainerCommon");

  private static final Comparator<String> BY_BYTES =
      Comparator.comparing(key -> key.getBytes(UTF_8), Arrays::compareUnsigned);

  private KubernetesJson() {}

  /** The text that Go prints for a map: compact, with sorted keys, and safe to embed in HTML. */
  public static String print(Json value) {
    return switch (value.plain()) {
      case Map<?, ?> _ ->
          value.fields().entrySet().stream()
              .sorted(Map.Entry.comparingByKey(BY_BYTES))
              .map(field -> print(Json.of(field.getKey())) + ":" + print(field.getValue()))
              .collect(Collectors.joining(",", "{", "}"));
      case List<?> _ ->
          value.list().stream()
              .map(KubernetesJson::print)
              .collect(Collectors.joining(",", "[", "]"));
      case null, default ->
          value.toString().replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026");
    };
  }

  /**
   * The model that {@code json} describes, or empty if the model has no place for one of its
   * fields. No model has one for {@code apiVersion} and {@code kind}.
   */
  @SuppressWarnings("unchecked") // A model's builder builds that model.
  public static <M extends Message> Optional<M> toModel(Json json, M prototype) {
    return message(json, prototype.newBuilderForType()).map(model -> (M) model);
  }

  private static Optional<Message> message(Json json, Message.Builder model) {
    return switch (model) {
      case Quantity.Builder quantity -> Optional.of(quantity.setString(json.text()).build());
      case Meta.Time.Builder _ -> json.instant().map(Timestamps::of);
      case IntOrString.Builder either ->
          Optional.of(
              json.plain() instanceof String text
                  ? either.setType(1).setStrVal(text).build()
                  : either.setType(0).setIntVal(json.integer(0)).build());
      default -> struct(json, model);
    };
  }

  private static Optional<Message> struct(Json json, Message.Builder model) {
    Json others = Json.EMPTY;
    for (var member : json.fields().entrySet()) {
      FieldDescriptor field = model.getDescriptorForType().findFieldByName(member.getKey());
      if (field == null) {
        others = others.with(member.getKey(), member.getValue());
      } else if (member.getValue().exists() && !set(model, field, member.getValue())) {
        return Optional.empty();
      }
    }
    for (FieldDescriptor field : model.getDescriptorForType().getFields()) {
      if (INLINE.contains(field.getName()) && field.getType() == FieldDescriptor.Type.MESSAGE) {
        return set(model, field, others) ? Optional.of(model.build()) : Optional.empty();
      }
    }
    return others.equals(Json.EMPTY) ? Optional.of(model.build()) : Optional.empty();
  }

  private static boolean set(Message.Builder model, FieldDescriptor field, Json json) {
    for (Json item : items(field, json)) {
      Optional<?> value = value(model, field, item);
      if (value.isEmpty()) {
        return false;
      }
      var _ =
          field.isRepeated()
              ? model.addRepeatedField(field, value.get())
              : model.setField(field, value.get());
    }
    return true;
  }

  private static List<Json> items(FieldDescriptor field, Json json) {
    if (field.isMapField()) {
      return json.fields().entrySet().stream()
          .map(entry -> Json.of(Map.of("key", entry.getKey(), "value", entry.getValue())))
          .toList();
    }
    return field.isRepeated() ? json.list() : List.of(json);
  }

  private static Optional<?> value(Message.Builder model, FieldDescriptor field, Json json) {
    return switch (field.getJavaType()) {
      case MESSAGE -> message(json, model.newBuilderForField(field));
      case STRING -> Optional.of(json.text());
      case INT -> Optional.of(json.integer(0));
      case LONG -> Optional.of(json.number(0));
      case BOOLEAN -> Optional.of(json.isTrue());
      case BYTE_STRING, DOUBLE, FLOAT, ENUM -> Optional.empty();
    };
  }
}
