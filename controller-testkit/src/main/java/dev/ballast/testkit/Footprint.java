package dev.ballast.testkit;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.runtime.write.Write;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What one test and its controllers have made or changed, and so which objects are its own. */
final class Footprint {
  private static final Set<String> IGNORED = Set.of("events", "leases");

  private record Address(ResourceType type, Key key) {}

  private final String name;
  private final List<String> namespaces;
  private final Set<ResourceType> types = ConcurrentHashMap.newKeySet();
  private final Set<Address> created = ConcurrentHashMap.newKeySet();
  private volatile boolean reachesOut;

  Footprint(String name, List<String> namespaces) {
    this.name = name;
    this.namespaces = namespaces;
    types.add(Kinds.POD.type());
  }

  void created(ResourceType type, Key key) {
    created.add(new Address(type, key));
    changed(type, key);
  }

  void written(Write write) {
    if (write.isReview() || IGNORED.contains(write.type().plural())) {
      return;
    }
    if (write.verb() == Write.Verb.CREATE && !write.storesNoObject()) {
      created(write.type(), write.key());
    } else {
      changed(write.type(), write.key());
    }
  }

  private void changed(ResourceType type, Key key) {
    types.add(type);
    if (!namespaces.contains(type.equals(Kinds.NAMESPACE.type()) ? key.name() : key.namespace())) {
      reachesOut = true;
    }
  }

  Set<ResourceType> types() {
    return Set.copyOf(types);
  }

  /**
   * Whether anything lies outside its namespaces, where another test's controllers would see it.
   */
  boolean reachesOut() {
    return reachesOut;
  }

  /** Namespaces and nodes are named after the test, and so is what belongs to them. */
  boolean owns(Key key) {
    return key.toString().contains(name) || created.stream().anyMatch(it -> it.key().equals(key));
  }

  /** Its objects, as the server has them now. */
  Map<ResourceType, List<Json>> objects(Reader reader) {
    Map<ResourceType, List<Json>> objects = new HashMap<>();
    for (ResourceType type : types) {
      List<String> places = reachesOut || !type.namespaced() ? List.of("") : namespaces;
      objects.put(
          type,
          places.stream()
              .flatMap(namespace -> reader.list(Kind.json(type), namespace).stream())
              .filter(object -> owns(Metadata.of(object).key()))
              .toList());
    }
    return objects;
  }

  /** Removes what would outlast its namespaces. Its controllers must have stopped. */
  void erase(Reader reader, Writer writer) {
    objects(reader)
        .forEach((type, objects) ->
            objects.stream().map(Metadata::of).forEach(object -> erase(writer, type, object)));
  }

  private void erase(Writer writer, ResourceType type, Metadata object) {
    boolean held = !object.finalizers().isEmpty();
    if (held) {
      var release = Patch.merge(Map.of("metadata", Map.of("finalizers", List.of())));
      try {
        writer.patch(Kind.json(type), object.key(), release);
      } catch (ApiException e) {
        if (!e.isNotFound()) {
          throw e;
        }
      }
    }
    if (created.contains(new Address(type, object.key()))
        && (held || !namespaces.contains(object.namespace()))) {
      writer.delete(type, object, Deletion.BACKGROUND);
    }
  }
}
