package dev.ballast.storage.attach;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.object.Key;
import dev.ballast.storage.disk.Disk;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import javax.inject.Inject;
import javax.inject.Singleton;

/** Says which nodes have a disk, by the caches. */
@Singleton
final class Whereabouts {
  private final Cache<NodeVolumes> nodes;
  private final Cache<Attachment> attachments;
  private final Cache<VolumeDisk> volumes;

  /** Attachments that may have outlived their volume, so that no index leads to them. */
  private final Set<Key> strays = ConcurrentHashMap.newKeySet();

  private boolean scanned;

  @Inject
  Whereabouts(Caches caches) {
    nodes = caches.of(NodeVolumes.KIND);
    attachments = caches.of(Attachment.KIND);
    volumes = caches.of(VolumeDisk.KIND);
  }

  Stream<String> nodesThatList(Disk disk) {
    return nodes.by(NodeVolumes.BY_LISTED, disk.uniqueName()).stream()
        .map(node -> node.metadata().name());
  }

  /** Whatever an attachment's status says, the disk is there until the object is gone. */
  Stream<String> nodesWithAttachment(Disk disk) {
    Stream<Attachment> indexed =
        Stream.concat(
                Stream.of(disk.uniqueName()),
                volumes.by(VolumeDisk.BY_DISK, disk.uniqueName()).stream()
                    .map(it -> it.metadata().name()))
            .flatMap(source -> attachments.by(Attachment.BY_SOURCE, source).stream());
    return Stream.concat(indexed, strays().stream())
        .filter(it -> it.isOf(disk))
        .map(Attachment::node);
  }

  /** Whether the caches are watching, so that what they lack is not there. */
  boolean isCurrent() {
    return nodes.trouble().isEmpty() && attachments.trouble().isEmpty();
  }

  /** Takes note of an attachment that came or went, or whose volume did. */
  synchronized void review(Attachment attachment) {
    Key key = attachment.metadata().key();
    if (scanned && attachments.get(key).filter(this::isStray).isPresent()) {
      strays.add(key);
    } else {
      strays.remove(key);
    }
  }

  private synchronized List<Attachment> strays() {
    if (!scanned) {
      scanned = true;
      attachments.all().forEach(this::review);
    }
    return strays.stream().flatMap(key -> attachments.get(key).stream()).toList();
  }

  private boolean isStray(Attachment attachment) {
    return attachment.inlineDisk() == null
        && volumes
            .get(Key.of(attachment.volume()))
            .map(VolumeDisk::source)
            .filter(it -> attachment.isOf(it.disk()))
            .isEmpty();
  }
}
