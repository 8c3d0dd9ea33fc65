package dev.ballast.runtime.write;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toUnmodifiableSet;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.ballast.api.object.Json;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares as the server does. In a built-in kind an absent field and one at its zero value are the
 * same: the server spells zeroes out in protobuf and omits them in JSON, whatever it was sent. A
 * custom resource is stored as given, so there a zero is a value.
 */
final class SemanticEquality {
  /** Those with a dot. Custom resources may end in k8s.io too, but never lack a dot. */
  private static final Set<String> BUILT_IN_GROUPS =
      Stream.of(
              "admissionregistration",
              "apiextensions",
              "apiregistration",
              "certificates",
              "coordination",
              "discovery",
              "events",
              "flowcontrol.apiserver",
              "internal.apiserver",
              "networking",
              "node",
              "rbac.authorization",
              "resource",
              "scheduling",
              "storage",
              "storagemigration")
          .map(name -> name + ".k8s.io")
          .collect(toUnmodifiableSet());

  private static final SemanticEquality BUILT_IN = new SemanticEquality(true);
  private static final SemanticEquality CUSTOM = new SemanticEquality(false);

  private final boolean zeroIsAbsent;

  private SemanticEquality(boolean zeroIsAbsent) {
    this.zeroIsAbsent = zeroIsAbsent;
  }

  /** Compares two models, or two whole documents. */
  static boolean same(Object one, Object other) {
    return (isCustom(one) || isCustom(other) ? CUSTOM : BUILT_IN).alike(one, other);
  }

  private static boolean isCustom(Object object) {
    String group =
        object instanceof Json json ? json.at("apiVersion").text().replaceFirst("/.*", "") : "";
    return group.contains(".") && !BUILT_IN_GROUPS.contains(group);
  }

  private boolean alike(@Nullable Object one, @Nullable Object other) {
    if (Objects.equals(one, other)) {
      return true;
    }
    if (one instanceof Message a && other instanceof Message b) {
      return a.getDescriptorForType().getFields().stream()
          .allMatch(field -> sameField(field, a, b));
    }
    if (one instanceof Json a && other instanceof Json b) {
      return alike(a.plain(), b.plain());
    }
    if (one instanceof Number a && other instanceof Number b && a.getClass() != b.getClass()) {
      return a.doubleValue() == b.doubleValue();
    }
    if (one instanceof List<?> a && other instanceof List<?> b) {
      return a.size() == b.size()
          && IntStream.range(0, a.size()).allMatch(i -> alike(a.get(i), b.get(i)));
    }
    if (one instanceof Map<?, ?> a && other instanceof Map<?, ?> b) {
      return Stream.concat(a.keySet().stream(), b.keySet().stream())
          .allMatch(key -> alike(a.get(key), b.get(key)));
    }
    return zeroIsAbsent && ((one == null && isZero(other)) || (other == null && isZero(one)));
  }

  private boolean sameField(FieldDescriptor field, Message one, Message other) {
    return field.isMapField()
        ? alike(entries(field, one), entries(field, other))
        : alike(one.getField(field), other.getField(field));
  }

  private static Map<Object, Object> entries(FieldDescriptor field, Message message) {
    var key = field.getMessageType().findFieldByNumber(1);
    var value = field.getMessageType().findFieldByNumber(2);
    return ((List<?>) message.getField(field))
        .stream()
            .map(Message.class::cast)
            .collect(toMap(entry -> entry.getField(key), entry -> entry.getField(value)));
  }

  private static boolean isZero(@Nullable Object value) {
    return switch (value) {
      case null -> true;
      case Long number -> number == 0;
      case Boolean truth -> !truth;
      case String text -> text.isEmpty();
      case List<?> items -> items.isEmpty();
      case Map<?, ?> fields -> fields.isEmpty();
      default -> false;
    };
  }
}
