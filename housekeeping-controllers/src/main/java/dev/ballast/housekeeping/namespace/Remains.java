package dev.ballast.housekeeping.namespace;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What keeps a namespace from being finalised.
 *
 * @param objects the objects that are left, for each resource that has any
 * @param undiscovered the APIs whose resources are unknown
 * @param failures what could not be listed or deleted, and why
 */
record Remains(
    Map<ResourceType, List<Metadata>> objects, List<String> undiscovered, List<String> failures) {
  static final Remains NOTHING = new Remains(Map.of(), List.of(), List.of());

  static Remains of(ResourceType type, List<Metadata> objects) {
    return objects.isEmpty() ? NOTHING : new Remains(Map.of(type, objects), List.of(), List.of());
  }

  static Remains failure(ResourceType type, ApiException cause) {
    return new Remains(Map.of(), List.of(), List.of(type + ": " + cause.getMessage()));
  }

  static Remains undiscovered(Collection<String> apis) {
    return new Remains(Map.of(), apis.stream().sorted().toList(), List.of());
  }

  Remains and(Remains other) {
    Map<ResourceType, List<Metadata>> all =
        new TreeMap<>(Comparator.comparing(ResourceType::toString));
    all.putAll(objects);
    all.putAll(other.objects);
    return new Remains(
        all,
        Stream.concat(undiscovered.stream(), other.undiscovered.stream()).toList(),
        Stream.concat(failures.stream(), other.failures.stream()).toList());
  }

  boolean isNothing() {
    return objects.isEmpty() && undiscovered.isEmpty() && failures.isEmpty();
  }

  /** For each resource, a phrase such as {@code pods (a, b, c and 2 more)}. */
  List<String> describeObjects() {
    return objects.entrySet().stream()
        .map(entry ->
            "%s (%s)"
                .formatted(
                    entry.getKey(),
                    some(entry.getValue().stream().map(Metadata::name).sorted().toList())))
        .toList();
  }

  /** For each finalizer, a phrase such as {@code example.com/hold on configmaps/held}. */
  List<String> describeFinalizers() {
    Map<String, List<String>> holders = new TreeMap<>();
    objects.forEach((type, left) -> {
      for (Metadata object : left) {
        for (String finalizer : object.finalizers()) {
          holders
              .computeIfAbsent(finalizer, _ -> new ArrayList<>())
              .add(type + "/" + object.name());
        }
      }
    });
    return holders.entrySet().stream()
        .map(entry -> entry.getKey() + " on " + some(entry.getValue().stream().sorted().toList()))
        .toList();
  }

  private static String some(List<String> names) {
    int shown = Math.min(3, names.size());
    String more = shown == names.size() ? "" : " and " + (names.size() - shown) + " more";
    return String.join(", ", names.subList(0, shown)) + more;
  }
}
