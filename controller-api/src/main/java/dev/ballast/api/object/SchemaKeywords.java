package dev.ballast.api.object;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts what a {@link Schema} says into OpenAPI's words. */
final class SchemaKeywords {
  private SchemaKeywords() {}

  /** {@code owner} names the annotated record or component, for errors. */
  static Json add(Json schema, @Nullable Schema said, String owner) {
    if (said == null) {
      return schema;
    }
    String type = schema.at("type").text();
    Json result = schema;
    if (!said.description().isEmpty()) {
      result = result.with("description", said.description());
    }
    if (!said.defaultValue().isEmpty()) {
      result = result.with("default", defaultOf(said.defaultValue(), type, owner));
    }
    if (!Double.isNaN(said.minimum())) {
      result = result.with("min" + boundOf(type, owner), said.minimum());
    }
    if (!Double.isNaN(said.maximum())) {
      result = result.with("max" + boundOf(type, owner), said.maximum());
    }
    if (!said.pattern().isEmpty()) {
      if (!type.equals("string")) {
        throw new IllegalArgumentException(owner + " is no string, so it cannot have a pattern");
      }
      result = result.with("pattern", said.pattern());
    }
    List<Json> rules =
        Stream.concat(
                schema.at("x-kubernetes-validations").list().stream(),
                Stream.of(said.rules())
                    .map(it -> Json.EMPTY.with("rule", it.value()).with("message", it.message())))
            .toList();
    return result.with("x-kubernetes-validations", rules.isEmpty() ? null : rules);
  }

  private static Json defaultOf(String text, String type, String owner) {
    try {
      return type.equals("string") ? Json.of(text) : Json.parse(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("the default of " + owner + " is " + e.getMessage(), e);
    }
  }

  private static String boundOf(String type, String owner) {
    return switch (type) {
      case "integer", "number" -> "imum";
      case "string" -> "Length";
      case "array" -> "Items";
      case "object" -> "Properties";
      default ->
          throw new IllegalArgumentException(owner + " has no size, so it cannot have bounds");
    };
  }

  /** The printer columns in a record at {@code path}, whose schema is {@code schema}. */
  static Stream<Json> columns(Class<?> record, Json schema, String path) {
    return Stream.of(record.getRecordComponents())
        .flatMap(field -> {
          Json own = schema.at("properties", field.getName());
          String at = path + "." + field.getName();
          Stream<Json> column =
              Stream.ofNullable(field.getAnnotation(Schema.class))
                  .filter(said -> !said.column().isEmpty())
                  .map(said -> column(said.column(), own, at));
          return field.getType().isRecord()
              ? Stream.concat(column, columns(field.getType(), own, at))
              : column;
        });
  }

  static Json column(String heading, Json schema, String path) {
    String type = schema.at("type").text();
    boolean conditions = schema.at("x-kubernetes-list-map-keys").exists();
    String shown = Set.of("integer", "number", "boolean").contains(type) ? type : "string";
    return Json.EMPTY
        .with("name", heading)
        .with("type", schema.at("format").text().equals("date-time") ? "date" : shown)
        .with("jsonPath", conditions ? path + "[?(@.type==\"" + heading + "\")].status" : path);
  }
}
