package dev.ballast.network.endpoints;

import dev.ballast.api.object.Key;
import dev.ballast.network.service.ServiceView;
import dev.ballast.network.service.TriggerTime;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides what a Service's Endpoints object should be. */
final class DesiredObject {
  static final String MANAGED_BY = "endpoints.kubernetes.io/managed-by";
  static final String MANAGER = "endpoint-controller";

  private static final String OVER_CAPACITY = "endpoints.kubernetes.io/over-capacity";

  private DesiredObject() {}

  /**
   * The object to write; empty if {@code current} will do. Whoever made it, it is taken over, and
   * keeps its other annotations.
   *
   * @param current the model's default instance, if there is none
   */
  static Optional<V1.Endpoints> next(
      ServiceView service, Roster roster, V1.Endpoints current, @Nullable Instant trigger) {
    List<V1.EndpointSubset> found = current.getSubsetsList();
    Roster.Listing listing = roster.listing(found.stream().map(Subset::portsOf).toList());
    Map<String, String> labels = service.labelsWith(Map.of(MANAGED_BY, MANAGER));
    ObjectMeta metadata = current.getMetadata();
    if (labels.equals(metadata.getLabelsMap())
        && listing.truncated() == metadata.containsAnnotations(OVER_CAPACITY)
        && listing.subsets().equals(found.stream().map(Subset::of).toList())) {
      return Optional.empty();
    }
    Key key = service.metadata().key();
    ObjectMeta.Builder next =
        metadata.toBuilder()
            .setNamespace(key.namespace())
            .setName(key.name())
            .clearLabels()
            .putAllLabels(labels)
            .removeAnnotations(OVER_CAPACITY);
    if (listing.truncated()) {
      next.putAnnotations(OVER_CAPACITY, "truncated");
    }
    TriggerTime.stamp(next, trigger);
    return Optional.of(
        current.toBuilder()
            .setMetadata(next)
            .clearSubsets()
            .addAllSubsets(
                listing.subsets().stream().map(it -> it.toModel(key.namespace(), found)).toList())
            .build());
  }
}
