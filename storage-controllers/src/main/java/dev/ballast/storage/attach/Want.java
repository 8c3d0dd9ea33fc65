package dev.ballast.storage.attach;

import dev.ballast.storage.disk.Disk;
import dev.ballast.storage.disk.DiskSource;
import dev.ballast.storage.shared.StoragePod;
import java.util.List;
import java.util.stream.Stream;

/** A disk, and the pods of one node that need it. */
record Want(DiskSource source, List<StoragePod> pods) {
  Disk disk() {
    return source.disk();
  }

  /** If two volumes describe one disk, the stricter counts. */
  Want and(Want other) {
    return new Want(
        source.shared() ? other.source : source,
        Stream.concat(pods.stream(), other.pods.stream()).distinct().toList());
  }

  boolean isOnlyForTerminatingPods() {
    return pods.stream().allMatch(pod -> pod.metadata().isDeleting());
  }
}
