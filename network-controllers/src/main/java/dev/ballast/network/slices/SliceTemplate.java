package dev.ballast.network.slices;

import dev.ballast.api.Flag;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.ResourceType;
import dev.ballast.network.service.TriggerTime;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What every slice of one Service has, whatever its endpoints.
 *
 * @param ownerType that of the Service, or of the Endpoints that are mirrored
 * @param annotations all that a slice may have; null to leave them to others
 * @param placeholders the families that keep an empty slice while they have no endpoint
 * @param limit the most endpoints in a slice
 */
public record SliceTemplate(
    ResourceType ownerType,
    Metadata owner,
    Map<String, String> labels,
    @Nullable Map<String, String> annotations,
    List<String> placeholders,
    int limit) {
  /** The API server refuses a larger slice. */
  public static final int HIGHEST_LIMIT = 1000;

  /** Reads a flag that sets a limit. */
  public static Flag<Integer> limitFlag(String name, int fallback, String help) {
    return new Flag<>(
        name,
        Integer.class,
        String.valueOf(fallback),
        help,
        text -> {
          int limit = Integer.parseInt(text);
          if (limit < 1 || limit > HIGHEST_LIMIT) {
            throw new IllegalArgumentException(limit + " is not from 1 to " + HIGHEST_LIMIT);
          }
          return limit;
        });
  }

  boolean owns(Slice slice) {
    return slice.metadata().owners().stream().anyMatch(it -> it.uid().equals(owner.uid()));
  }

  boolean describes(ObjectMeta slice) {
    return labels.equals(slice.getLabelsMap())
        && (annotations == null || annotations.equals(slice.getAnnotationsMap()));
  }

  ObjectMeta fresh() {
    return ObjectMeta.newBuilder()
        .setNamespace(owner.namespace())
        .setGenerateName(owner.name() + "-")
        .addOwnerReferences(Owner.controller(ownerType, owner).toModel())
        .build();
  }

  ObjectMeta appliedTo(ObjectMeta slice, @Nullable Instant trigger) {
    ObjectMeta.Builder next = slice.toBuilder().clearLabels().putAllLabels(labels);
    if (annotations != null) {
      next.clearAnnotations().putAllAnnotations(annotations);
    }
    TriggerTime.stamp(next, trigger);
    return next.build();
  }
}
