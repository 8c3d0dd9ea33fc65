package dev.ballast.api.object;

import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Generates a CustomResourceDefinition from a kind's records.
 *
 * <p>A component may be a string, a boolean, an int, a long, a double, an enum, an {@link Instant},
 * {@link Json}, another record, or a {@code List}, {@code Set} or {@code Map<String, …>} of these.
 * In the spec it is required unless it has a default or is {@link Nullable}, for which the bundle
 * must import {@code org.jspecify.annotations}. {@link Schema} adds descriptions, defaults,
 * validation and printer columns.
 */
public final class Crd {
  private static final Json TIME = typed("string").with("format", "date-time");

  private Crd() {}

  /**
   * The definition of {@code kind}, with a status subresource.
   *
   * @throws IllegalArgumentException naming a component that has no schema
   */
  public static <S extends Record, U extends Record> Json of(
      Kind<Custom<S, U>> kind, String... shortNames) {
    if (!(kind.form() instanceof Form.Records<?, ?> records)) {
      throw new IllegalArgumentException(kind.type() + " is not made by Kind.records");
    }
    ResourceType type = kind.type();
    Json spec = record(records.spec(), true, List.of());
    Json status = record(records.status(), false, List.of());
    Json schema =
        typed("object")
            .with(
                "properties",
                Json.EMPTY.with("spec", withDefaultIfNeeded(spec)).with("status", status))
            .with("required", spec.at("required").exists() ? List.of("spec") : null);
    Json names =
        Json.EMPTY
            .with("kind", type.kind())
            .with("plural", type.plural())
            .with("singular", type.kind().toLowerCase(Locale.ROOT))
            .with("shortNames", shortNames.length == 0 ? null : List.of(shortNames));
    Json version =
        Json.EMPTY
            .with("name", type.version())
            .with("served", true)
            .with("storage", true)
            .with("subresources", Map.of("status", Map.of()))
            .with("schema", Map.of("openAPIV3Schema", schema))
            .with("additionalPrinterColumns", columns(records, spec, status));
    return Json.EMPTY
        .with("apiVersion", "apiextensions.k8s.io/v1")
        .with("kind", "CustomResourceDefinition")
        .with("metadata", Map.of("name", type.toString()))
        .with(
            "spec",
            Json.EMPTY
                .with("group", type.group())
                .with("scope", type.namespaced() ? "Namespaced" : "Cluster")
                .with("names", names)
                .with("versions", List.of(version)));
  }

  /** The server fills in no default beneath a spec that is absent. */
  private static Json withDefaultIfNeeded(Json spec) {
    boolean needed =
        !spec.at("required").exists()
            && !spec.at("default").exists()
            && spec.at("properties").fields().values().stream()
                .anyMatch(it -> it.at("default").exists());
    return needed ? spec.with("default", Json.EMPTY) : spec;
  }

  /** The server shows the age by itself only if there are no others. */
  private static @Nullable List<Json> columns(Form.Records<?, ?> records, Json spec, Json status) {
    List<Json> columns = new ArrayList<>();
    SchemaKeywords.columns(records.spec(), spec, ".spec").forEach(columns::add);
    SchemaKeywords.columns(records.status(), status, ".status").forEach(columns::add);
    if (columns.isEmpty()) {
      return null;
    }
    columns.add(SchemaKeywords.column("Age", TIME, ".metadata.creationTimestamp"));
    return columns;
  }

  private static Json record(Class<?> type, boolean inSpec, List<Class<?>> enclosing) {
    if (enclosing.contains(type)) {
      throw new IllegalArgumentException(
          type.getSimpleName() + " contains itself, which a CRD cannot");
    }
    List<Class<?>> path = Stream.concat(enclosing.stream(), Stream.of(type)).toList();
    Json properties = Json.EMPTY;
    List<String> required = new ArrayList<>();
    for (RecordComponent field : type.getRecordComponents()) {
      Json schema =
          SchemaKeywords.add(
              schema(field, field.getAnnotatedType(), inSpec, path),
              field.getAnnotation(Schema.class),
              type.getSimpleName() + "." + field.getName());
      properties = properties.with(field.getName(), schema);
      if (inSpec
          && !schema.at("default").exists()
          && !field.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
        required.add(field.getName());
      }
    }
    Json object =
        typed("object")
            .with("properties", properties)
            .with("required", required.isEmpty() ? null : required);
    return SchemaKeywords.add(object, type.getAnnotation(Schema.class), type.getSimpleName());
  }

  private static Json schema(
      RecordComponent field, AnnotatedType type, boolean inSpec, List<Class<?>> path) {
    if (type instanceof AnnotatedParameterizedType generic
        && type.getType() instanceof ParameterizedType container) {
      AnnotatedType[] arguments = generic.getAnnotatedActualTypeArguments();
      if (container.getRawType().equals(List.class) || container.getRawType().equals(Set.class)) {
        Json list = typed("array").with("items", schema(field, arguments[0], inSpec, path));
        return arguments[0].getType().equals(Condition.class) ? keyedByType(list) : list;
      }
      if (container.getRawType().equals(Map.class) && arguments[0].getType().equals(String.class)) {
        return typed("object")
            .with("additionalProperties", schema(field, arguments[1], inSpec, path));
      }
    }
    Json schema =
        type.getType() instanceof Class<?> plain
            ? (plain.isRecord() ? record(plain, inSpec, path) : scalar(plain))
            : null;
    if (schema == null) {
      throw new IllegalArgumentException(
          "%s.%s is a %s, which has no place in a CRD"
              .formatted(
                  field.getDeclaringRecord().getSimpleName(),
                  field.getName(),
                  type.getType().getTypeName()));
    }
    return schema;
  }

  /** Lets each writer apply its own conditions, and keeps a type from appearing twice. */
  private static Json keyedByType(Json conditions) {
    return conditions
        .with(List.of("items", "required"), List.of("type", "status"))
        .with("x-kubernetes-list-type", "map")
        .with("x-kubernetes-list-map-keys", List.of("type"));
  }

  private static @Nullable Json scalar(Class<?> type) {
    if (type.isEnum()) {
      return typed("string").with("enum", Arrays.asList(type.getEnumConstants()));
    }
    if (type == Json.class) {
      return Json.EMPTY.with("x-kubernetes-preserve-unknown-fields", true);
    }
    return switch (type.getName()) {
      case "java.lang.String" -> typed("string");
      case "java.time.Instant" -> TIME;
      case "boolean", "java.lang.Boolean" -> typed("boolean");
      case "int", "java.lang.Integer" -> typed("integer").with("format", "int32");
      case "long", "java.lang.Long" -> typed("integer").with("format", "int64");
      case "double", "java.lang.Double" -> typed("number");
      default -> null;
    };
  }

  private static Json typed(String type) {
    return Json.EMPTY.with("type", type);
  }
}
