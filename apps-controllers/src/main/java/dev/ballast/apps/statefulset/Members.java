package dev.ballast.apps.statefulset;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Change;
import dev.ballast.api.cache.Index;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Pod;
import dev.ballast.api.object.Selector;
import dev.ballast.api.workload.Claims;
import java.util.List;
import java.util.Optional;
import javax.inject.Inject;

/** Which pods belong to which StatefulSet: those that it selects, and whose names fit it. */
final class Members {
  private static final Selector NOTHING = Selector.parse("none,!none");
  private static final Index<Pod> ORPHANS =
      pod ->
          pod.metadata().controller().isPresent()
              ? List.of()
              : namesake(pod).map(Key::toString).stream().toList();

  private final Cache<Pod> pods;
  private final Claims<Pod> claims;

  @Inject
  Members(Caches caches, Reader reader, Writer writer) {
    this.pods = caches.of(Kinds.POD);
    this.claims = new Claims<>(Kinds.STATEFUL_SET.type(), Kinds.POD, reader, writer);
  }

  /** An orphan may be adopted, and any pod that goes frees a name. */
  static List<Key> setsConcerned(Change<Pod> change, Caches caches) {
    Pod pod = change.latest();
    if (change.after() != null && pod.metadata().controller().isPresent()) {
      return List.of();
    }
    return namesake(pod).filter(key -> caches.of(Kinds.STATEFUL_SET).get(key).isPresent()).stream()
        .toList();
  }

  /** Adopts and releases as need be. */
  void claim(StatefulSpec set) {
    Metadata owner = set.metadata();
    List<Pod> owned = ownedBy(set);
    List<Pod> misnamed =
        owned.stream().filter(pod -> !namesake(pod).equals(Optional.of(owner.key()))).toList();
    var _ = claims.claim(owner, NOTHING, misnamed, List.of());
    var _ =
        claims.claim(owner, set.selector(), ownedBy(set), pods.by(ORPHANS, owner.key().toString()));
  }

  List<Pod> ownedBy(StatefulSpec set) {
    return pods.ownedBy(set.metadata());
  }

  private static Optional<Key> namesake(Pod pod) {
    return Ordinal.of(pod.metadata().name())
        .map(it -> new Key(pod.metadata().namespace(), it.set()));
  }
}
