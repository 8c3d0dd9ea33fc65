package dev.ballast.runtime.wire;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Selector;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The objects that a list or a watch covers.
 *
 * @param namespace empty for all
 * @param name empty for all
 * @param fields the values of further fields, which only the server can test
 */
public record Scope(
    ResourceType type,
    String namespace,
    String name,
    Selector selector,
    Map<String, String> fields) {
  private static final String NAME = "metadata.name";
  private static final String NAMESPACE = "metadata.namespace";

  public Scope(ResourceType type, String namespace, String name, Selector selector) {
    this(type, namespace, name, selector, Map.of());
  }

  /** What {@code kind} selects in {@code namespace}, or in the namespace that it names itself. */
  public static Scope of(Kind<?> kind, String namespace) {
    Map<String, String> fields = new TreeMap<>(kind.fieldSelector());
    return new Scope(
        kind.type(),
        Objects.requireNonNullElse(fields.remove(NAMESPACE), namespace),
        Objects.requireNonNullElse(fields.remove(NAME), ""),
        kind.labelSelector(),
        fields);
  }

  /** Whether an object with this key belongs, if its labels and fields match. */
  public boolean covers(Key key) {
    return (namespace.isEmpty() || namespace.equals(key.namespace()))
        && (name.isEmpty() || name.equals(key.name()));
  }

  /** The one object with this key, if it belongs. */
  public Scope only(Key key) {
    return new Scope(type, key.namespace(), key.name(), selector, fields);
  }

  Request request() {
    Map<String, String> tested = new TreeMap<>(fields);
    if (!name.isEmpty()) {
      tested.put(NAME, name);
    }
    return Request.toCollection("GET", type, namespace)
        .query("labelSelector", selector.toString())
        .query("fieldSelector", fieldSelector(tested));
  }

  private static String fieldSelector(Map<String, String> fields) {
    return fields.entrySet().stream()
        .map(field -> field.getKey() + "=" + field.getValue().replaceAll("[\\\\,=]", "\\\\$0"))
        .collect(Collectors.joining(","));
  }

  @Override
  public String toString() {
    return type
        + (name.isEmpty() ? "" : "/" + name)
        + (namespace.isEmpty() ? "" : " in " + namespace)
        + (selector.requirements().isEmpty() ? "" : " with " + selector)
        + (fields.isEmpty() ? "" : " where " + fieldSelector(fields));
  }
}
