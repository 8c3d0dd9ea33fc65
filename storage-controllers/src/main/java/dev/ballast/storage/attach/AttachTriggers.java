package dev.ballast.storage.attach;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Change;
import dev.ballast.api.object.Key;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.storage.shared.StorageKinds;
import dev.ballast.storage.shared.StoragePod;
import javax.inject.Inject;

/** Wakes the nodes that a change concerns. */
final class AttachTriggers {
  private final Caches caches;
  private final Cache<StoragePod> pods;
  private final Cache<Attachment> attachments;
  private final WorkQueue queue;
  private final Occupancy occupancy;
  private final Whereabouts whereabouts;
  private final DeletedNodes deleted;

  @Inject
  AttachTriggers(
      Caches caches,
      WorkQueue queue,
      Occupancy occupancy,
      Whereabouts whereabouts,
      DeletedNodes deleted) {
    this.caches = caches;
    this.pods = caches.of(StoragePod.KIND);
    this.attachments = caches.of(Attachment.KIND);
    this.queue = queue;
    this.occupancy = occupancy;
    this.whereabouts = whereabouts;
    this.deleted = deleted;
  }

  void start() {
    Cache<NodeVolumes> nodes = caches.of(NodeVolumes.KIND);
    nodes.onChange(this::nodeChanged);
    pods.onChange(this::podChanged);
    attachments.onChange(change -> {
      whereabouts.review(change.latest());
      wake(change.latest().node());
    });
    caches.of(VolumeDisk.KIND).onChange(this::volumeChanged);
    caches.of(BoundClaim.KIND).onChange(change -> wakeUsers(change.latest().metadata().key()));
    caches
        .of(StorageKinds.CSI_DRIVER)
        .onChange(_ -> nodes.all().forEach(node -> queue.add(node.metadata().key())));
  }

  private void nodeChanged(Change<NodeVolumes> change) {
    NodeVolumes node = change.latest();
    if (change.after() == null) {
      deleted.remember(node);
    } else if (change.before() == null) {
      deleted.forget(node.metadata().name());
    } else if (change.before().isLike(node)) {
      return;
    }
    wake(node.metadata().name());
  }

  private void podChanged(Change<StoragePod> change) {
    StoragePod pod = change.latest();
    StoragePod before = change.before();
    boolean alike =
        before != null
            && change.after() != null
            && before.needsDisks() == pod.needsDisks()
            && before.metadata().isDeleting() == pod.metadata().isDeleting();
    if (!alike && pod.hasVolumes() && !pod.node().isEmpty()) {
      wake(pod.node());
    }
  }

  private void volumeChanged(Change<VolumeDisk> change) {
    change.states().stream().map(VolumeDisk::claim).distinct().forEach(this::wakeUsers);
    attachments
        .by(Attachment.BY_SOURCE, change.latest().metadata().name())
        .forEach(whereabouts::review);
  }

  private void wakeUsers(Key claim) {
    pods.by(StoragePod.BY_CLAIM, claim.toString()).stream()
        .filter(StoragePod::needsDisks)
        .forEach(pod -> wake(pod.node()));
  }

  private void wake(String node) {
    queue.add(Key.of(node));
    occupancy.changed(node);
  }
}
