package dev.ballast.network.endpointslice;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Change;
import dev.ballast.api.cache.Index;
import dev.ballast.api.object.Key;
import dev.ballast.network.service.Backend;
import dev.ballast.network.service.Backlogs;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Knows the nodes' zones, and wakes the Services that a node's change affects. */
final class Topology {
  private static final Index<Backend> BY_NODE = pod -> List.of(pod.node());

  /** Nodes come and go in crowds, and hints only tune where traffic flows. */
  private static final Duration REBALANCING = Duration.ofMillis(500);

  private final Cache<Site> nodes;
  private final Cache<Backend> pods;
  private final Backlogs backlogs;
  private final Set<Key> balanced = ConcurrentHashMap.newKeySet();
  private @Nullable ZoneShares shares;

  Topology(Caches caches, Backlogs backlogs) {
    nodes = caches.of(Site.KIND);
    pods = caches.of(Backend.KIND);
    this.backlogs = backlogs;
    nodes.onChange(this::changed);
  }

  /** Empty if there is no such node, and the empty string if it has no zone. */
  Optional<String> zoneOf(String node) {
    return nodes.get(Key.of(node)).map(Site::zone);
  }

  /** The zones' shares. From now on the Service is woken whenever they may have changed. */
  synchronized ZoneShares sharesFor(Key service) {
    balanced.add(service);
    if (shares == null) {
      shares = ZoneShares.of(nodes.all());
    }
    return shares;
  }

  /** Stops waking the Service, and returns whether it had asked for shares. */
  boolean forget(Key service) {
    return balanced.remove(service);
  }

  private void changed(Change<Site> change) {
    Site before = change.before();
    Site after = change.after();
    if (before == null || after == null || !before.zone().equals(after.zone())) {
      if (!backlogs.isEmpty()) {
        pods.by(BY_NODE, change.latest().metadata().name()).forEach(backlogs::touch);
      }
      rebalance();
    } else if (before.counted() != after.counted() || !before.cpu().equals(after.cpu())) {
      rebalance();
    }
  }

  private synchronized void rebalance() {
    shares = null;
    balanced.forEach(service -> backlogs.invalidate(service, REBALANCING));
  }
}
