package dev.ballast.deployment;

import static dev.ballast.api.object.Kinds.DEPLOYMENT;
import static dev.ballast.api.object.Kinds.POD;
import static dev.ballast.api.object.Kinds.REPLICA_SET;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Change;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Pod;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.deployment.rollout.Rollouts;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import javax.inject.Inject;

/**
 * Wakes a Deployment when its pods change. It is no {@code KeyMapper}, because how long a change
 * may wait depends on the change.
 */
final class PodTrigger {
  /** How long a change waits for others to join it. */
  static final Duration FOLDING = Duration.ofMillis(30);

  /** A pod that has only just been made allows no step, so it waits for the rest of its batch. */
  private static final Duration FOLDING_NEW_PODS = Duration.ofMillis(300);

  private final Cache<Metadata> sets;

  private final WorkQueue queue;

  // Each Deployment's first reconcile sees what happened before the first of them all.
  private volatile boolean armed;

  @Inject
  PodTrigger(Caches caches, WorkQueue queue) {
    this.sets = caches.of(Rollouts.SET_METADATA);
    this.queue = queue;
    caches.of(POD).onChange(this::onPod);
  }

  /** Must be called before a reconcile reads the caches. */
  void arm() {
    armed = true;
  }

  private void onPod(Change<Pod> change) {
    if (armed && matters(change)) {
      Duration wait =
          change.before() == null && !change.latest().ready() ? FOLDING_NEW_PODS : FOLDING;
      for (Pod pod : change.states()) {
        owner(pod.metadata(), REPLICA_SET.type())
            .flatMap(sets::get)
            .flatMap(set -> owner(set, DEPLOYMENT.type()))
            .ifPresent(deployment -> queue.fold(deployment, wait));
      }
    }
  }

  private static boolean matters(Change<Pod> change) {
    Pod before = change.before();
    Pod after = change.after();
    return before == null
        || after == null
        || before.phase() != after.phase()
        || before.ready() != after.ready()
        || before.isActive() != after.isActive()
        || (after.ready() && !Objects.equals(before.readySince(), after.readySince()))
        || !Objects.equals(before.trouble(), after.trouble())
        || !before.metadata().owners().equals(after.metadata().owners());
  }

  private static Optional<Key> owner(Metadata object, ResourceType type) {
    return object
        .controller()
        .filter(owner -> owner.is(type))
        .map(owner -> new Key(object.namespace(), owner.name()));
  }
}
