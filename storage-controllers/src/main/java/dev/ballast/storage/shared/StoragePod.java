package dev.ballast.storage.shared;

import dev.ballast.api.cache.Index;
import dev.ballast.api.object.Described;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.storage.disk.DiskSource;
import dev.ballast.storage.disk.DiskSources;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.VolumeSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the storage controllers need of a pod.
 *
 * @param metadata its metadata
 * @param node its node; empty until it is scheduled
 * @param finished whether it has succeeded or failed
 * @param running whether it reports a container that is neither waiting nor terminated
 * @param shutDown whether it was deleted with a grace period of 0, as its kubelet does last
 * @param claims the claims that it names
 * @param ephemeralClaims the claims that are to be made for its ephemeral volumes
 * @param inlineDisks the disks that its spec describes in place
 * @param devices the entries of {@code spec.resourceClaims}
 */
public record StoragePod(
    Metadata metadata,
    String node,
    boolean finished,
    boolean running,
    boolean shutDown,
    List<String> claims,
    List<String> ephemeralClaims,
    List<DiskSource> inlineDisks,
    List<Device> devices)
    implements Described {
  /** Pods, in this form. */
  public static final Kind<StoragePod> KIND = Kinds.WHOLE_POD.projectedWith(StoragePod::of);

  /** Files a pod under the key of each claim that it mounts. */
  public static final Index<StoragePod> BY_CLAIM =
      pod -> pod.claimKeys().stream().map(Key::toString).toList();

  /**
   * One entry of {@code spec.resourceClaims}.
   *
   * @param entry its name
   * @param template the template of its claim; empty if it names a claim itself
   * @param claim the claim's name, from the spec or the status: null if none is recorded yet, and
   *     empty if the status says that none is needed
   */
  public record Device(String entry, String template, @Nullable String claim) {}

  /** Reads a pod. */
  public static StoragePod of(Metadata metadata, V1.Pod pod) {
    ObjectMeta meta = pod.getMetadata();
    List<String> claims = new ArrayList<>();
    List<String> ephemeral = new ArrayList<>();
    List<DiskSource> inline = new ArrayList<>();
    for (V1.Volume volume : pod.getSpec().getVolumesList()) {
      VolumeSource source = volume.getVolumeSource();
      if (source.hasPersistentVolumeClaim()) {
        claims.add(source.getPersistentVolumeClaim().getClaimName());
      } else if (source.hasEphemeral()) {
        ephemeral.add(ephemeralClaim(pod, volume));
      } else {
        DiskSources.inline(volume, meta.getNamespace()).ifPresent(inline::add);
      }
    }
    String phase = pod.getStatus().getPhase();
    return new StoragePod(
        metadata,
        pod.getSpec().getNodeName().intern(),
        phase.equals("Succeeded") || phase.equals("Failed"),
        runs(pod.getStatus().getContainerStatusesList())
            || runs(pod.getStatus().getInitContainerStatusesList())
            || runs(pod.getStatus().getEphemeralContainerStatusesList()),
        meta.hasDeletionGracePeriodSeconds() && meta.getDeletionGracePeriodSeconds() == 0,
        List.copyOf(claims),
        List.copyOf(ephemeral),
        List.copyOf(inline),
        devices(pod));
  }

  /** The name of the claim for one of a pod's ephemeral volumes. */
  public static String ephemeralClaim(V1.Pod pod, V1.Volume volume) {
    return pod.getMetadata().getName() + "-" + volume.getName();
  }

  private static boolean runs(List<V1.ContainerStatus> containers) {
    for (V1.ContainerStatus container : containers) {
      if (!container.getState().hasTerminated() && !container.getState().hasWaiting()) {
        return true;
      }
    }
    return false;
  }

  private static List<Device> devices(V1.Pod pod) {
    if (pod.getSpec().getResourceClaimsCount() == 0) {
      return List.of();
    }
    Map<String, String> recorded = new HashMap<>();
    pod.getStatus()
        .getResourceClaimStatusesList()
        .forEach(status -> recorded.put(status.getName(), status.getResourceClaimName()));
    return pod.getSpec().getResourceClaimsList().stream()
        .map(it ->
            new Device(
                it.getName(),
                it.getResourceClaimTemplateName(),
                it.hasResourceClaimName() ? it.getResourceClaimName() : recorded.get(it.getName())))
        .toList();
  }

  /** The key of an object in its namespace. */
  public Key keyOf(String name) {
    return new Key(metadata.namespace(), name);
  }

  /** The claims that it mounts, ephemeral ones included. */
  public List<Key> claimKeys() {
    return claims.isEmpty() && ephemeralClaims.isEmpty()
        ? List.of()
        : Stream.concat(claims.stream(), ephemeralClaims.stream())
            .distinct()
            .map(this::keyOf)
            .toList();
  }

  /** The device claims that it names, in its spec or its status. */
  public List<Key> deviceClaimKeys() {
    return devices.stream()
        .flatMap(device -> Stream.ofNullable(device.claim()))
        .filter(name -> !name.isEmpty())
        .map(this::keyOf)
        .toList();
  }

  /** Whether it has a claim or an inline disk. Most pods have neither. */
  public boolean hasVolumes() {
    return !claims.isEmpty() || !ephemeralClaims.isEmpty() || !inlineDisks.isEmpty();
  }

  /** Whether it is the object's controlling owner. */
  public boolean controls(Metadata object) {
    return object.controller().filter(owner -> owner.uid().equals(metadata.uid())).isPresent();
  }

  /**
   * Whether it mounts a claim of its namespace. A namesake of an ephemeral claim is not its own.
   */
  public boolean mounts(Metadata claim) {
    return claims.contains(claim.name())
        || (ephemeralClaims.contains(claim.name()) && controls(claim));
  }

  /** Whether it keeps a deleted claim of its namespace from going. */
  public boolean holds(Metadata claim) {
    return !node.isEmpty() && mounts(claim) && (!shutDown || claims.contains(claim.name()));
  }

  /** Whether it has ended, or is being deleted and reports no running container. */
  public boolean isTerminated() {
    return finished || (metadata.isDeleting() && !running);
  }

  /** Whether its disks must be attached to its node. */
  public boolean needsDisks() {
    return !node.isEmpty() && !isTerminated();
  }

  /** Whether it will never run again, so that its devices can go to others. */
  public boolean isDone() {
    return finished || (metadata.isDeleting() && node.isEmpty());
  }
}
