package dev.ballast.assembly.explain;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Selector;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The objects of one list, by key, by namespace and by label. */
final class Shelf<T> {
  private record Item<T>(Metadata metadata, T object) {}

  private record Label(String namespace, String key) {}

  private final List<Item<T>> all;
  private final Map<String, List<Item<T>>> byNamespace;
  private final Map<Label, Map<String, List<Item<T>>>> byLabel = new HashMap<>();
  private final Map<Key, T> byKey = new HashMap<>();

  Shelf(Kind<T> kind, List<T> objects) {
    all = objects.stream().map(object -> new Item<>(kind.metadata(object), object)).toList();
    byNamespace = all.stream().collect(Collectors.groupingBy(item -> item.metadata().namespace()));
  }

  Optional<T> get(Key key) {
    if (byKey.isEmpty()) {
      all.forEach(item -> byKey.put(item.metadata().key(), item.object()));
    }
    return Optional.ofNullable(byKey.get(key));
  }

  /** The objects that match, in a namespace or, given "", in all. */
  List<T> matching(String namespace, Selector selector) {
    return selector.requirements().stream()
        .filter(it -> it.operator() == Selector.Operator.IN && it.values().size() == 1)
        .map(it ->
            labelled(new Label(namespace, it.key()))
                .getOrDefault(it.values().iterator().next(), List.of()))
        .min(Comparator.comparingInt(List::size))
        .orElseGet(() -> in(namespace))
        .stream()
        .filter(item -> selector.matches(item.metadata().labels()))
        .map(Item::object)
        .toList();
  }

  private List<Item<T>> in(String namespace) {
    return namespace.isEmpty() ? all : byNamespace.getOrDefault(namespace, List.of());
  }

  private Map<String, List<Item<T>>> labelled(Label label) {
    return byLabel.computeIfAbsent(
        label,
        _ ->
            in(label.namespace()).stream()
                .collect(
                    Collectors.groupingBy(
                        item -> item.metadata().labels().getOrDefault(label.key(), ""))));
  }
}
