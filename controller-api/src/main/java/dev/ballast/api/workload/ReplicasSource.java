package dev.ballast.api.workload;

import dev.ballast.api.object.Json;
import io.kubernetes.client.proto.Meta.ObjectMeta;

/** How an object's {@code spec.replicas} got its value, as far as its managed fields tell. */
public enum ReplicasSource {
  /** A manifest set it: any server-side apply, {@code kubectl apply}, Helm or Argo CD. */
  MANIFEST,

  /** Anything else set it, such as {@code /scale}, {@code kubectl edit} or an unknown client. */
  OTHER,

  /**
   * No field manager owns it. That is so after a server-side apply without the field and after a
   * scale to 0, and it stays so through later writes to {@code /scale}.
   */
  UNOWNED,

  /** No field manager owns it, and a server-side apply is the newest write that is on record. */
  UNOWNED_AFTER_APPLY;

  /** Reads a model's metadata. */
  public static ReplicasSource of(ObjectMeta metadata) {
    return of(ManagedFields.of(metadata));
  }

  /** Reads a whole JSON object. */
  public static ReplicasSource of(Json object) {
    return of(ManagedFields.of(object));
  }

  /** What an author alone tells: a manifest is known only by its tool's usual name. */
  public static ReplicasSource of(ReplicasAuthor author) {
    String subresource = author.throughScale() ? "scale" : "";
    var entry = new ManagedFields.Entry(author.manager(), "", subresource, author.time(), "");
    return entry.isManifest() ? MANIFEST : OTHER;
  }

  private static ReplicasSource of(ManagedFields fields) {
    return fields
        .owner()
        .map(it -> it.isManifest() ? MANIFEST : OTHER)
        .orElseGet(() -> fields.unobservedApply().isPresent() ? UNOWNED_AFTER_APPLY : UNOWNED);
  }
}
