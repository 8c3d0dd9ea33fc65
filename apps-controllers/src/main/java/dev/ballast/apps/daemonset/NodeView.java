package dev.ballast.apps.daemonset;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Change;
import dev.ballast.api.object.Key;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.inject.Inject;
import javax.inject.Singleton;
import org.jspecify.annotations.Nullable;

/**
 * The nodes as the ledgers know them. It is filled when first read, and then changes only by {@link
 * #refresh}, whose caller tells every ledger. So each change can be judged against what the ledgers
 * saw, and wakes only the sets whose fit it alters.
 */
@Singleton
final class NodeView {
  private final Cache<DaemonNode> cache;
  private final Map<String, DaemonNode> nodes = new HashMap<>();
  private boolean filled;

  @Inject
  NodeView(Caches caches) {
    this.cache = caches.of(DaemonNode.KIND);
  }

  synchronized List<DaemonNode> all() {
    if (!filled) {
      filled = true;
      cache.all().forEach(node -> nodes.put(node.metadata().name(), node));
    }
    return List.copyOf(nodes.values());
  }

  synchronized @Nullable DaemonNode get(String name) {
    return nodes.get(name);
  }

  /** The node as it is now, for messages. */
  Optional<DaemonNode> newest(String name) {
    return cache.get(Key.of(name));
  }

  /** Whether the node has come, gone, or changed its labels or taints. */
  synchronized boolean isStale(String name) {
    DaemonNode before = nodes.get(name);
    DaemonNode after = newest(name).orElse(null);
    if (before != null && after != null && before.placesLike(after)) {
      nodes.put(name, after); // Lets the older copy be collected.
      return false;
    }
    return filled && (before != null || after != null);
  }

  /** Takes in the node as it is now. */
  synchronized Change<DaemonNode> refresh(String name) {
    DaemonNode before = nodes.remove(name);
    newest(name).ifPresent(node -> nodes.put(name, node));
    return new Change<>(before, nodes.get(name));
  }
}
