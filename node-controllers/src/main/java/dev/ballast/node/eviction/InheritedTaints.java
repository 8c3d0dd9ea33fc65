package dev.ballast.node.eviction;

import dev.ballast.api.Flags;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.node.lifecycle.NodeLifecycle;
import dev.ballast.node.model.NodeTaint;
import dev.ballast.node.model.NodeView;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import javax.inject.Inject;
import javax.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** Remembers which taints are older than the term, for as long as each lasts. */
@Singleton
final class InheritedTaints {
  private final Map<String, Set<NodeTaint>> byNodeUid = new HashMap<>();
  private final Cache<NodeView> nodes;
  private final InstantSource clock;
  private final Duration hold;
  private @Nullable Instant began;

  @Inject
  InheritedTaints(Caches caches, InstantSource clock, Flags flags) {
    nodes = caches.of(NodeView.KIND);
    this.clock = clock;
    hold = flags.get(NodeLifecycle.GRACE_PERIOD);
  }

  /** The first call begins the term, so make it only once the caches are full. */
  synchronized Inheritance of(NodeView node) {
    if (began == null) {
      began = clock.instant();
      nodes.all().stream()
          .filter(it -> !it.noExecuteTaints().isEmpty())
          .forEach(it -> byNodeUid.put(it.metadata().uid(), new HashSet<>(it.noExecuteTaints())));
    }
    return new Inheritance(
        Set.copyOf(byNodeUid.getOrDefault(node.metadata().uid(), Set.of())), began.plus(hold));
  }

  /** Forgets those that the node no longer has. One that is added again is a new taint. */
  synchronized void prune(NodeView node) {
    if (!of(node).taints().isEmpty()) {
      byNodeUid.computeIfPresent(
          node.metadata().uid(),
          (_, taints) -> taints.retainAll(node.taints()) && taints.isEmpty() ? null : taints);
    }
  }
}
