package dev.ballast.runtime.write;

import static java.util.stream.Collectors.toMap;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.ballast.api.object.Json;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares as the server does, for which an absent field and one at its zero value are the same.
 * The server spells zeroes out in protobuf and omits them in JSON, whatever it was sent.
 */
final class SemanticEquality {
  private SemanticEquality() {}

  static boolean same(@Nullable Object one, @Nullable Object other) {
    if (Objects.equals(one, other)) {
      return true;
    }
    if (one instanceof Message a && other instanceof Message b) {
      return a.getDescriptorForType().getFields().stream()
          .allMatch(field -> sameField(field, a, b));
    }
    if (one instanceof Json a && other instanceof Json b) {
      return same(a.plain(), b.plain());
    }
    if (one instanceof List<?> a && other instanceof List<?> b) {
      return a.size() == b.size()
          && IntStream.range(0, a.size()).allMatch(i -> same(a.get(i), b.get(i)));
    }
    if (one instanceof Map<?, ?> a && other instanceof Map<?, ?> b) {
      return Stream.concat(a.keySet().stream(), b.keySet().stream())
          .allMatch(key -> same(a.get(key), b.get(key)));
    }
    return (one == null && isZero(other)) || (other == null && isZero(one));
  }

  private static boolean sameField(FieldDescriptor field, Message one, Message other) {
    return field.isMapField()
        ? same(entries(field, one), entries(field, other))
        : same(one.getField(field), other.getField(field));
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
