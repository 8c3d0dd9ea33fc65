package dev.ballast.storage.binder;

import dev.ballast.api.client.Reader;
import dev.ballast.api.object.Kinds;
import io.kubernetes.client.proto.V1.PersistentVolume;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds what only kube-controller-manager's binder would scrub, delete or provision. */
public final class UnsupportedVolumes {
  private static final String HOST_PATH = "kubernetes.io/host-path";
  private static final String WAY_OUT =
      ", or leave " + VolumeBinding.NAME + " to kube-controller-manager";

  private UnsupportedVolumes() {}

  /** A line for each such volume and class. */
  public static List<String> in(Reader reader) {
    return Stream.concat(
            reader.list(Kinds.VOLUME, "").stream().flatMap(volume -> of(volume).stream()),
            reader.list(Kinds.STORAGE_CLASS, "").stream()
                .filter(it -> it.getProvisioner().equals(HOST_PATH))
                .map(it ->
                    "StorageClass %s uses %s, and Ballast creates no host path. Use another provisioner%s"
                        .formatted(it.getMetadata().getName(), HOST_PATH, WAY_OUT)))
        .toList();
  }

  static Optional<String> of(PersistentVolume volume) {
    String policy = volume.getSpec().getPersistentVolumeReclaimPolicy();
    // Upstream refuses to delete any other path too.
    boolean temporary =
        volume.getSpec().getPersistentVolumeSource().getHostPath().getPath().contains("/tmp/");
    return VolumeRules.reclaimFailure(volume)
        .filter(_ -> policy.equals("Recycle") || temporary)
        .map(_ ->
            "PersistentVolume %s has the reclaim policy %s, and Ballast erases no files. Set it to Retain%s"
                .formatted(volume.getMetadata().getName(), policy, WAY_OUT));
  }
}
