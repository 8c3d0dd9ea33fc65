package dev.ballast.api.object;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.kubernetes.client.proto.Meta;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One field that differs between two objects, such as {@code status.replicas: 2 -> 3}. Values that
 * may be secret are withheld.
 *
 * @param path the field
 * @param before its old value
 * @param after its new value
 */
public record Difference(String path, Json before, Json after) {
  private static final int VALUE_LIMIT = 200;
  private static final Set<String> BOOKKEEPING =
      Set.of("metadata.managedFields", "metadata.resourceVersion", "metadata.uid");
  // These hold what users keep secret, and the log is no place for it.
  private static final Set<String> WITHHELD =
      Set.of(
          "data",
          "stringData",
          "binaryData",
          "env",
          "args",
          "command",
          "httpHeaders",
          "kubectl.kubernetes.io/last-applied-configuration");

  /** Compares two models or documents; a null one has no fields. */
  public static List<Difference> between(@Nullable Object before, @Nullable Object after) {
    var found = new ArrayList<Difference>();
    compare("", Json.of(tree(before)), Json.of(tree(after)), false, found);
    return found;
  }

  /** What a JSON patch would change in {@code object}; nothing if one of its tests fails. */
  public static List<Difference> ofOperations(Json object, Json operations) {
    var found = new ArrayList<Difference>();
    for (Json operation : operations.list()) {
      List<String> path =
          Stream.of(operation.at("path").text().split("/"))
              .skip(1)
              .map(step -> step.replace("~1", "/").replace("~0", "~"))
              .toList();
      Json before = object;
      for (String step : path) {
        before = before.plain() instanceof List ? item(before.list(), step) : before.at(step);
      }
      if (!operation.at("op").text().equals("test")) {
        compare(
            String.join(".", path),
            before,
            operation.at("value"),
            !Collections.disjoint(path, WITHHELD),
            found);
      } else if (!before.equals(operation.at("value"))) {
        return List.of();
      }
    }
    return found;
  }

  private static Json item(List<Json> items, String index) {
    return IntStream.range(0, items.size())
        .filter(i -> String.valueOf(i).equals(index))
        .mapToObj(items::get)
        .findFirst()
        .orElse(Json.of(null));
  }

  private static void compare(
      String path, Json before, Json after, boolean withheld, List<Difference> found) {
    if (before.equals(after) || BOOKKEEPING.contains(path) || (isZero(before) && isZero(after))) {
      return;
    }
    Map<String, Json> old = members(before);
    Map<String, Json> next = members(after);
    if (old.isEmpty() && next.isEmpty()) {
      found.add(
          withheld
              ? new Difference(path, masked(before), masked(after))
              : new Difference(path, before, after));
      return;
    }
    var keys = new LinkedHashSet<>(old.keySet());
    keys.addAll(next.keySet());
    for (String key : keys) {
      String inner = path.isEmpty() || key.startsWith("[") ? path + key : path + "." + key;
      Json absent = Json.of(null);
      compare(
          inner,
          old.getOrDefault(key, absent),
          next.getOrDefault(key, absent),
          (withheld || WITHHELD.contains(key)) && !isReference(path, key),
          found);
    }
  }

  /** The Secret or ConfigMap that a variable comes from is no secret. */
  private static boolean isReference(String path, String field) {
    return field.equals("valueFrom") && path.contains(".env[");
  }

  /** An object's fields, or a list's items under their type or name, so that order is no change. */
  private static Map<String, Json> members(Json value) {
    if (!(value.plain() instanceof List)) {
      return value.plain() instanceof Map ? value.fields() : Map.of();
    }
    var items = new LinkedHashMap<String, Json>();
    for (Json item : value.list()) {
      Object name = (item.at("type").exists() ? item.at("type") : item.at("name")).plain();
      String key = "[" + name + "]";
      items.put(
          name instanceof String && !items.containsKey(key) ? key : "[" + items.size() + "]", item);
    }
    return items;
  }

  // The server keeps no difference between an absent field and one at its zero value.
  private static boolean isZero(Json value) {
    return !value.exists() || List.of("", 0L, false, List.of(), Map.of()).contains(value.plain());
  }

  private static Json masked(Json value) {
    return value.exists() ? Json.of("withheld") : value;
  }

  private static @Nullable Object tree(@Nullable Object value) {
    return switch (value) {
      case null -> null;
      case Meta.Time time -> time.getSeconds() <= 0 ? null : Timestamps.read(time);
      case Message model -> fields(model);
      case Custom<?, ?> custom -> custom.json();
      case ByteString bytes -> bytes.toStringUtf8();
      case List<?> items -> items.stream().map(Difference::tree).toList();
      default -> value;
    };
  }

  private static Map<Object, @Nullable Object> fields(Message model) {
    var fields = new LinkedHashMap<Object, @Nullable Object>();
    model
        .getAllFields()
        .forEach((field, value) ->
            fields.put(field.getName(), field.isMapField() ? entries(field, value) : tree(value)));
    return fields;
  }

  private static Map<Object, @Nullable Object> entries(FieldDescriptor map, Object entries) {
    List<FieldDescriptor> parts = map.getMessageType().getFields();
    var fields = new LinkedHashMap<Object, @Nullable Object>();
    for (Object entry : (List<?>) entries) {
      var pair = (Message) entry;
      fields.put(pair.getField(parts.get(0)), tree(pair.getField(parts.get(1))));
    }
    return fields;
  }

  @Override
  public String toString() {
    return path.replaceAll("\\p{Cntrl}", "?") + ": " + shown(before) + " -> " + shown(after);
  }

  private static String shown(Json value) {
    String text = value.exists() ? value.toString() : "unset";
    return text.length() > VALUE_LIMIT ? text.substring(0, VALUE_LIMIT) + "..." : text;
  }
}
