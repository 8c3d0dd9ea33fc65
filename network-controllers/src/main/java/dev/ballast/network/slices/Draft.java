package dev.ballast.network.slices;

import dev.ballast.network.service.Port;
import dev.ballast.network.slices.SliceEndpoints.Identity;
import io.kubernetes.client.proto.V1Discovery.Endpoint;
import io.kubernetes.client.proto.V1Discovery.EndpointSlice;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One slice while {@link SlicePacking} works on it. A cached one is opened only when it must be.
 */
final class Draft {
  private final Group group;
  private @Nullable Slice origin;
  private @Nullable EndpointSlice opened;
  private @Nullable List<Endpoint> endpoints;
  private boolean changed;
  private boolean grown;

  /** A slice that exists. */
  Draft(Slice origin) {
    this.origin = origin;
    group = origin.group();
  }

  /** A new slice. */
  Draft(Group group) {
    this.group = group;
    endpoints = new ArrayList<>();
    changed = true;
  }

  Group group() {
    return group;
  }

  boolean isNew() {
    return origin == null;
  }

  boolean isChanged() {
    return changed;
  }

  boolean hasGrown() {
    return grown;
  }

  Slice origin() {
    return Objects.requireNonNull(origin);
  }

  int size() {
    return endpoints == null ? origin().size() : endpoints.size();
  }

  int ready() {
    return endpoints == null ? origin().ready() : SliceEndpoints.countReady(endpoints);
  }

  /** Gives each endpoint to {@code revision}, which returns it, its successor, or nothing. */
  void revise(SliceTemplate template, Function<Endpoint, Optional<Endpoint>> revision) {
    List<Endpoint> before = endpoints();
    endpoints = new ArrayList<>(before.size());
    for (Endpoint endpoint : before) {
      revision.apply(endpoint).ifPresent(endpoints::add);
    }
    changed |= !endpoints.equals(before) || !template.describes(opened().getMetadata());
  }

  /** Takes endpoints from {@code waiting} until it holds {@code limit}. */
  void fill(SequencedMap<Identity, Endpoint> waiting, int limit) {
    while (size() < limit && !waiting.isEmpty()) {
      endpoints().add(waiting.pollFirstEntry().getValue());
      changed = true;
      grown = true;
    }
  }

  /** Makes a new slice an update of one that would have been deleted. */
  void replace(Draft spare) {
    origin = spare.origin;
    opened = spare.opened;
  }

  EndpointSlice build(SliceTemplate template, @Nullable Instant trigger) {
    EndpointSlice.Builder slice =
        isNew()
            ? EndpointSlice.newBuilder()
                .setMetadata(template.fresh())
                .setAddressType(group.family())
            : opened().toBuilder();
    if (isNew() || !origin().group().equals(group)) {
      slice.clearPorts().addAllPorts(group.ports().stream().map(Port::forSlice).toList());
    }
    return slice
        .setMetadata(template.appliedTo(slice.getMetadata(), trigger))
        .clearEndpoints()
        .addAllEndpoints(endpoints())
        .build();
  }

  private List<Endpoint> endpoints() {
    if (endpoints == null) {
      endpoints = new ArrayList<>(opened().getEndpointsList());
    }
    return endpoints;
  }

  private EndpointSlice opened() {
    if (opened == null) {
      opened = origin().open();
    }
    return opened;
  }
}
