package dev.ballast.policy.admission;

import com.google.common.collect.ImmutableCollection;
import com.google.common.collect.ImmutableMap;
import dev.ballast.api.object.Json;
import dev.cel.common.types.CelType;
import dev.cel.common.types.CelTypeProvider;
import dev.cel.common.types.ListType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.types.StructType;
import dev.cel.common.types.StructTypeReference;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * CEL's types for OpenAPI schemas. Whatever a schema leaves open is dynamic, and draws no warning.
 */
final class SchemaTypes {
  private static final String REFERENCE = "#/components/schemas/";

  /** A field of such a name may also be spelled {@code __namespace__}. */
  private static final Set<String> KEYWORDS =
      Set.of(
          "true false null in as break const continue else for function if import let loop package namespace return var void while"
              .split(" "));

  private final Map<String, CelType> structs = new HashMap<>();
  private final Map<String, CelType> referenced = new HashMap<>();
  private final Set<String> words;

  /**
   * {@code words} are all that the policy could select from an object that keeps unknown fields.
   */
  SchemaTypes(Set<String> words) {
    this.words = words;
  }

  CelType of(KindSchema kind) {
    return named(kind.name(), kind.schemas());
  }

  private CelType named(String name, Json schemas) {
    // A schema that contains itself is dynamic from there on.
    CelType known = referenced.putIfAbsent(name, SimpleType.DYN);
    if (known != null) {
      return known;
    }
    CelType type = of(schemas.at(name), name, schemas);
    referenced.put(name, type);
    return type;
  }

  private CelType of(Json schema, String name, Json schemas) {
    if (schema.at("$ref").exists()) {
      return named(schema.at("$ref").text().replace(REFERENCE, ""), schemas);
    }
    if (schema.at("x-kubernetes-int-or-string").isTrue()) {
      return SimpleType.DYN;
    }
    return switch (schema.at("type").text()) {
      case "boolean" -> SimpleType.BOOL;
      case "integer" -> SimpleType.INT;
      case "number" -> SimpleType.DOUBLE;
      case "string" -> string(schema.at("format").text());
      case "array" -> ListType.create(of(schema.at("items"), name + ".@item", schemas));
      case "object" -> object(schema, name, schemas);
      // A reference that has a description or a default is wrapped so.
      default ->
          schema.at("allOf").list().size() == 1
              ? of(schema.at("allOf").list().getFirst(), name, schemas)
              : SimpleType.DYN;
    };
  }

  private static CelType string(String format) {
    return switch (format) {
      case "byte" -> SimpleType.BYTES;
      case "duration" -> SimpleType.DURATION;
      case "date", "date-time" -> SimpleType.TIMESTAMP;
      case "int-or-string" -> SimpleType.DYN;
      default -> SimpleType.STRING;
    };
  }

  private CelType object(Json schema, String name, Json schemas) {
    Json others = schema.at("additionalProperties");
    if (others.plain() instanceof Map) {
      return MapType.create(SimpleType.STRING, of(others, name + ".@value", schemas));
    }
    if (schema.at("properties").fields().isEmpty()) {
      return SimpleType.DYN;
    }
    Map<String, CelType> fields = new HashMap<>();
    if (others.isTrue() || schema.at("x-kubernetes-preserve-unknown-fields").isTrue()) {
      words.forEach(word -> fields.put(word, SimpleType.DYN));
    }
    schema
        .at("properties")
        .fields()
        .forEach((property, inner) -> {
          String field = escaped(property);
          CelType type = of(inner, name + "." + field, schemas);
          fields.put(field, type);
          if (KEYWORDS.contains(field)) {
            fields.put("__" + field + "__", type);
          }
        });
    ImmutableMap<String, CelType> all = ImmutableMap.copyOf(fields);
    structs.put(
        name, StructType.create(name, all.keySet(), field -> Optional.ofNullable(all.get(field))));
    return StructTypeReference.create(name);
  }

  private static String escaped(String property) {
    return property
        .replace("__", "__underscores__")
        .replace(".", "__dot__")
        .replace("-", "__dash__")
        .replace("/", "__slash__");
  }

  /** Resolves the types that have been handed out so far. */
  CelTypeProvider provider() {
    return new Structs(ImmutableMap.copyOf(structs));
  }

  private record Structs(ImmutableMap<String, CelType> byName) implements CelTypeProvider {
    @Override
    public ImmutableCollection<CelType> types() {
      return byName.values();
    }

    @Override
    public Optional<CelType> findType(String name) {
      return Optional.ofNullable(byName.get(name));
    }
  }
}
