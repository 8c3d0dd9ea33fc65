package dev.ballast.deploymentconfig.conversion;

import dev.ballast.api.object.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** Reads documents of any shape: what a repository holds need not be valid. */
final class Fields {
  private Fields() {}

  /** The value if it is a string, or else empty. */
  static String text(Json value) {
    return value.plain() instanceof String text ? text : "";
  }

  /** The value with each field or item replaced. An item's name is empty. */
  static Json mapped(Json value, BiFunction<String, Json, Json> change) {
    if (value.plain() instanceof List) {
      return Json.of(value.list().stream().map(item -> change.apply("", item)).toList());
    }
    if (!(value.plain() instanceof Map)) {
      return value;
    }
    Map<String, Json> fields = new LinkedHashMap<>(value.fields());
    fields.replaceAll(change);
    return Json.of(fields);
  }
}
