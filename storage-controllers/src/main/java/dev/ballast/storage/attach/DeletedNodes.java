package dev.ballast.storage.attach;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import javax.inject.Inject;
import javax.inject.Singleton;

/** What deleted nodes last reported, for as long as disks are attached to them. */
@Singleton
final class DeletedNodes {
  private final Map<String, NodeVolumes> lastSeen = new ConcurrentHashMap<>();

  @Inject
  DeletedNodes() {}

  void remember(NodeVolumes node) {
    lastSeen.put(node.metadata().name(), node);
  }

  Optional<NodeVolumes> lastSeen(String name) {
    return Optional.ofNullable(lastSeen.get(name));
  }

  void forget(String name) {
    lastSeen.remove(name);
  }
}
