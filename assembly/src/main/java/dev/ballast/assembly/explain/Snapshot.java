package dev.ballast.assembly.explain;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Scale;
import dev.ballast.api.object.Form;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Selector;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A reader that lists each kind once, for the whole scope, and answers from that. So a triage makes
 * the same few requests for ten workloads as for ten thousand.
 */
final class Snapshot implements Reader {
  /** These are never listed whole just because one of them is wanted. */
  private static final Set<ResourceType> PRIVATE =
      Set.of(Kinds.SECRET.type(), Kinds.CONFIG_MAP.type());

  private record Listed(Kind<?> kind, String namespace) {}

  private final Reader server;
  private final String scope;
  private final boolean answersGets;
  private final Map<Listed, Supplier<? extends Shelf<?>>> lists = new HashMap<>();

  /**
   * Covers the namespace {@code scope}, or all if that is empty.
   *
   * @param answersGets whether one object is taken from a list too, which suits a run over many
   */
  Snapshot(Reader server, String scope, boolean answersGets) {
    this.server = server;
    this.scope = scope;
    this.answersGets = answersGets;
  }

  @Override
  public <T> Optional<T> get(Kind<T> kind, Key key) {
    return answersGets && !isPrivate(kind)
        ? shelf(kind, key.namespace()).get(key)
        : server.get(kind, key);
  }

  @Override
  public <T> List<T> list(Kind<T> kind, String namespace) {
    boolean narrow = !answersGets && !kind.labelSelector().requirements().isEmpty();
    return narrow || isPrivate(kind)
        ? server.list(kind, namespace)
        : shelf(kind, namespace).matching(namespace, kind.labelSelector());
  }

  private static boolean isPrivate(Kind<?> kind) {
    return PRIVATE.contains(kind.type()) && !(kind.form() instanceof Form.MetadataOnly);
  }

  @SuppressWarnings("unchecked") // Each shelf is kept under its own kind.
  private <T> Shelf<T> shelf(Kind<T> kind, String namespace) {
    var listed =
        new Listed(
            kind.labelled(Selector.EVERYTHING), answersGets && scope.isEmpty() ? "" : namespace);
    return (Shelf<T>)
        lists.computeIfAbsent(listed, _ -> read(listed.kind(), listed.namespace())).get();
  }

  /** A refusal is kept too, or each object would ask again. */
  private <T> Supplier<Shelf<T>> read(Kind<T> kind, String namespace) {
    try {
      var shelf = new Shelf<>(kind, server.list(kind, namespace));
      return () -> shelf;
    } catch (ApiException e) {
      return () -> {
        throw e;
      };
    }
  }

  @Override
  public Scale scale(ResourceType type, Key key) {
    return server.scale(type, key);
  }

  @Override
  public Json document(List<String> path, Map<String, String> query, Duration deadline) {
    return server.document(path, query, deadline);
  }
}
