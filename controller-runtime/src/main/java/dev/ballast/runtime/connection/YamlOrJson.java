package dev.ballast.runtime.connection;

import dev.ballast.api.object.Json;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Reads what kubectl reads: JSON, or else the first document of a YAML stream. */
final class YamlOrJson {
  /** An unquoted number or switch. A name such as {@code 010} or {@code no} needs its spelling. */
  private record Unquoted(String spelling, Object meaning) {
    @Override
    public String toString() {
      return spelling;
    }
  }

  private YamlOrJson() {}

  /** Maps, lists, and scalars that print as they were typed. */
  static @Nullable Object parse(String text) {
    try {
      return Json.parse(text).plain(); // YAML 1.1 lacks some of JSON's escapes.
    } catch (IllegalArgumentException notJson) {
      Iterator<Object> documents = new Yaml(new KeepingSpelling()).loadAll(text).iterator();
      return documents.hasNext() ? documents.next() : null;
    }
  }

  /** A part of what {@link #parse} gave, with its numbers and switches as such. */
  static Json toJson(@Nullable Object parsed) {
    return switch (parsed) {
      case Unquoted scalar -> Json.of(scalar.meaning());
      case List<?> items -> Json.of(items.stream().map(YamlOrJson::toJson).toList());
      case Map<?, ?> fields -> {
        var converted = new LinkedHashMap<String, Json>();
        fields.forEach((key, value) -> converted.put(String.valueOf(key), toJson(value)));
        yield Json.of(converted);
      }
      case null, default -> Json.of(parsed);
    };
  }

  static LoaderOptions limits() {
    var options = new LoaderOptions();
    options.setCodePointLimit(ConfigFile.LIMIT);
    return options;
  }

  private static final class KeepingSpelling extends SafeConstructor {
    private static final Set<Tag> TYPED = Set.of(Tag.BOOL, Tag.INT, Tag.FLOAT);

    KeepingSpelling() {
      super(limits());
      yamlConstructors.put(Tag.TIMESTAMP, yamlConstructors.get(Tag.STR));
    }

    @Override
    protected Object constructObject(Node node) {
      Object meaning = super.constructObject(node);
      return node instanceof ScalarNode scalar && TYPED.contains(node.getTag())
          ? new Unquoted(scalar.getValue(), meaning)
          : meaning;
    }

    @Override
    protected void constructMapping2ndStep(MappingNode node, Map<Object, Object> mapping) {
      node.getValue().stream()
          .map(field -> field.getKeyNode())
          .filter(key -> TYPED.contains(key.getTag()))
          .forEach(key -> key.setTag(Tag.STR));
      super.constructMapping2ndStep(node, mapping);
    }
  }
}
