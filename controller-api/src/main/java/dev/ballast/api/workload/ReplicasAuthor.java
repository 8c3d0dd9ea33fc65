package dev.ballast.api.workload;

import dev.ballast.api.object.Json;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import java.time.Instant;
import java.util.Optional;

/**
 * Who last set an object's {@code spec.replicas}, by its managed fields, or dropped it.
 *
 * @param manager the field manager, such as {@code helm}
 * @param throughScale whether it used {@code /scale}
 * @param time when that manager last changed the object; the epoch if the server did not record it
 */
public record ReplicasAuthor(String manager, boolean throughScale, Instant time) {
  /** Reads a model's metadata. */
  public static Optional<ReplicasAuthor> of(ObjectMeta metadata) {
    return among(ManagedFields.of(metadata));
  }

  /** Reads a whole JSON object. */
  public static Optional<ReplicasAuthor> of(Json object) {
    return among(ManagedFields.of(object));
  }

  /** Says who set {@code replicas}, for {@code ballast explain}. */
  public static String describe(int replicas, Optional<ReplicasAuthor> author) {
    return author
        .map(it ->
            "replicas was set to %d by %s%s%s"
                .formatted(
                    replicas,
                    it.manager,
                    it.throughScale ? " through /scale" : "",
                    it.time.equals(Instant.EPOCH) ? "" : ", which last wrote at " + it.time))
        .orElse("replicas is " + replicas + ", and no field manager owns it");
  }

  private static Optional<ReplicasAuthor> among(ManagedFields fields) {
    return fields.owner().or(fields::unobservedApply).map(ManagedFields.Entry::author);
  }
}
