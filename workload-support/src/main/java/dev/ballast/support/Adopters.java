package dev.ballast.support;

import dev.ballast.api.KeyMapper;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Index;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Selector;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Names the owners that could adopt an object which has no controller. Keep it in a constant. Its
 * index is built at the first orphan, so a cluster without any pays nothing.
 *
 * <pre>{@code
 * Controller.of("replicaset-controller", REPLICA_SET).watches(POD, ADOPTERS.of(POD))
 * }</pre>
 *
 * @param <T> the form in which the owners are held
 */
public final class Adopters<T> {
  private final Kind<T> owners;
  private final Function<T, Selector> selectorOf;
  private final Index<T> index = this::filedUnder;

  public Adopters(Kind<T> owners, Function<T, Selector> selectorOf) {
    this.owners = owners;
    this.selectorOf = selectorOf;
  }

  /**
   * Wakes the owners that select an object when it becomes an orphan, or an orphan's labels change.
   */
  public <W> KeyMapper<W> of(Kind<W> owned) {
    return (change, caches) -> {
      Optional<Metadata> before = orphan(owned, change.before());
      return orphan(owned, change.after())
          .filter(after -> before.filter(it -> it.labels().equals(after.labels())).isEmpty())
          .map(after -> selecting(after, caches.of(owners)))
          .orElse(List.of());
    };
  }

  private static <W> Optional<Metadata> orphan(Kind<W> kind, @Nullable W object) {
    return Optional.ofNullable(object).map(kind::metadata).filter(it -> it.controller().isEmpty());
  }

  private List<Key> selecting(Metadata orphan, Cache<T> cache) {
    Stream<String> labelled =
        orphan.labels().entrySet().stream()
            .map(it -> label(orphan.namespace(), it.getKey(), it.getValue()));
    return Stream.concat(Stream.of(orphan.namespace()), labelled)
        .flatMap(value -> cache.by(index, value).stream())
        .filter(owner -> selectorOf.apply(owner).matches(orphan.labels()))
        .map(owner -> owners.metadata(owner).key())
        .toList();
  }

  /** The values of one label that the owner requires; its namespace if it requires no value. */
  private List<String> filedUnder(T owner) {
    String namespace = owners.metadata(owner).namespace();
    try {
      return selectorOf.apply(owner).requirements().stream()
          .filter(it -> it.operator() == Selector.Operator.IN)
          .findFirst()
          .map(it -> it.values().stream().map(value -> label(namespace, it.key(), value)).toList())
          .orElse(List.of(namespace));
    } catch (IllegalArgumentException _) {
      return List.of(); // It selects nothing, and its own reconcile says why.
    }
  }

  private static String label(String namespace, String key, String value) {
    return namespace + "/" + key + "=" + value;
  }
}
