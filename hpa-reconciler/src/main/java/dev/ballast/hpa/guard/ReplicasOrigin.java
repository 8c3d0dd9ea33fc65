package dev.ballast.hpa.guard;

import dev.ballast.api.workload.ReplicasAuthor;
import dev.ballast.api.workload.ReplicasSource;
import java.util.Optional;

/**
 * Where one generation of a workload got its {@code replicas}.
 *
 * @param manifest the field manager whose manifest set or dropped the count; empty unless there is
 *     positive evidence of that
 */
record ReplicasOrigin(
    long generation, int replicas, ReplicasSource source, Optional<String> manifest) {
  /** What a count that is dropped becomes. */
  private static final int DEFAULT = 1;

  /** Judges a workload by its managed fields alone. */
  static ReplicasOrigin of(
      long generation, int replicas, ReplicasSource source, Optional<ReplicasAuthor> author) {
    boolean manifest =
        source == ReplicasSource.MANIFEST
            || (source == ReplicasSource.UNOWNED_AFTER_APPLY && replicas == DEFAULT);
    return new ReplicasOrigin(
        generation, replicas, source, author.filter(_ -> manifest).map(ReplicasAuthor::manager));
  }

  /**
   * Judges it again by the state before. A count that has no owner looks the same after a manifest
   * dropped it as after {@code kubectl scale}; but only a manifest that owned it can have dropped
   * it.
   */
  ReplicasOrigin after(ReplicasOrigin last) {
    if (isOwned() || replicas != DEFAULT) {
      return this;
    }
    // In two steps, it may have been scaled to 0, which also ends the ownership, and then to 1.
    boolean dropped =
        last.isOwned()
            ? generation == last.generation + 1 || manifest.isPresent()
            : last.replicas == DEFAULT && (generation == last.generation || manifest.isPresent());
    return new ReplicasOrigin(generation, replicas, source, last.manifest.filter(_ -> dropped));
  }

  private boolean isOwned() {
    return source == ReplicasSource.MANIFEST || source == ReplicasSource.OTHER;
  }
}
