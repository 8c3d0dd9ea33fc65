package dev.ballast.network.slices;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Change;
import dev.ballast.api.cache.Index;
import dev.ballast.api.object.Described;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Selector;
import io.kubernetes.client.proto.V1Discovery.EndpointSlice;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A cached EndpointSlice. It stays encoded, beside a summary from which a sync can tell whether to
 * open it. So one pod's change opens one slice, however many its Service has.
 */
public final class Slice implements Described {
  public static final String SERVICE_NAME = "kubernetes.io/service-name";
  public static final String MANAGED_BY = "endpointslice.kubernetes.io/managed-by";

  private static final Index<Slice> BY_SERVICE = slice -> List.of(slice.service().toString());
  private static final Interner<Group> GROUPS = Interners.newWeakInterner();

  private final Metadata metadata;
  private final Group group;
  private final int ready;
  private final int[] podNameHashes;
  private final ByteString encoded;

  public Slice(Metadata metadata, EndpointSlice slice) {
    this.metadata = metadata;
    group = GROUPS.intern(Group.of(slice));
    ready = SliceEndpoints.countReady(slice.getEndpointsList());
    podNameHashes =
        slice.getEndpointsList().stream()
            .mapToInt(endpoint -> endpoint.getTargetRef().getName().hashCode())
            .sorted()
            .toArray();
    encoded =
        slice.toBuilder()
            .setMetadata(slice.getMetadata().toBuilder().clearManagedFields())
            .build()
            .toByteString();
  }

  /** The slices that carry a controller's {@code managed-by} label. Keep it in a constant. */
  public static Kind<Slice> managedBy(String controller) {
    return Kinds.ENDPOINT_SLICE
        .labelled(Selector.of(Map.of(MANAGED_BY, controller)))
        .projectedWith(Slice::new);
  }

  /** A Service's slices, but for those that are being deleted. */
  public static List<Slice> of(Key service, Cache<Slice> cache) {
    return cache.by(BY_SERVICE, service.toString()).stream()
        .filter(slice -> !slice.metadata.isDeleting())
        .toList();
  }

  /** The Services that a change concerns: a relabelled slice has two. */
  public static List<Key> servicesOf(Change<Slice> change) {
    return change.states().stream()
        .map(Slice::service)
        .filter(service -> !service.name().isEmpty())
        .distinct()
        .toList();
  }

  @Override
  public Metadata metadata() {
    return metadata;
  }

  public Group group() {
    return group;
  }

  public int size() {
    return podNameHashes.length;
  }

  public int ready() {
    return ready;
  }

  public EndpointSlice open() {
    try {
      return EndpointSlice.parseFrom(encoded);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException("cannot read back " + metadata.key(), e);
    }
  }

  /** False only if it holds none of these pods. */
  boolean mayHoldAny(Set<String> pods) {
    return pods.stream().anyMatch(pod -> Arrays.binarySearch(podNameHashes, pod.hashCode()) >= 0);
  }

  private Key service() {
    return new Key(metadata.namespace(), metadata.labels().getOrDefault(SERVICE_NAME, ""));
  }
}
