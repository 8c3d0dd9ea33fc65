package dev.ballast.storage;

import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import dev.ballast.api.object.Metadata;
import dev.ballast.storage.shared.StoragePod;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.PersistentVolume;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;

/** Objects for tests. Each {@code more} is merged in, in protobuf's text format. */
public final class Models {
  public static final String NAMESPACE = "shop";
  public static final String DRIVER = "disk.example.com";

  private Models() {}

  @SuppressWarnings("unchecked")
  public static <M extends Message> M with(M model, String... more) {
    Message.Builder builder = model.toBuilder();
    try {
      for (String text : more) {
        TextFormat.merge(text == null ? "" : text, builder);
      }
    } catch (TextFormat.ParseException e) {
      throw new IllegalArgumentException(e);
    }
    return (M) builder.build();
  }

  /** Its UID is {@code NAME-uid}. */
  public static String metadata(String namespace, String name) {
    return "metadata {namespace: '%s' name: '%s' uid: '%s-uid'}".formatted(namespace, name, name);
  }

  public static String annotation(String key, String value) {
    return "metadata {annotations {key: '%s' value: '%s'}}".formatted(key, value);
  }

  public static String claimRef(String name, String uid) {
    return "spec {claimRef {namespace: 'shop' name: '%s' uid: '%s'}}".formatted(name, uid);
  }

  public static String source(String text) {
    return "spec {persistentVolumeSource {" + text + "}}";
  }

  public static String csi(String handle) {
    return source("csi {driver: '%s' volumeHandle: '%s'}".formatted(DRIVER, handle));
  }

  /** An Available ReadWriteOnce volume with no source. */
  public static PersistentVolume volume(String name, String size, String... more) {
    String spec =
        "spec {capacity {key: 'storage' value {string: '%s'}} accessModes: 'ReadWriteOnce'}"
            .formatted(size);
    return with(
        with(
            PersistentVolume.getDefaultInstance(),
            metadata("", name),
            spec,
            "status {phase: 'Available'}"),
        more);
  }

  /** A Pending ReadWriteOnce claim. */
  public static PersistentVolumeClaim claim(String name, String size, String... more) {
    String spec =
        "spec {resources {requests {key: 'storage' value {string: '%s'}}} accessModes: 'ReadWriteOnce'}"
            .formatted(size);
    return with(
        with(
            PersistentVolumeClaim.getDefaultInstance(),
            metadata(NAMESPACE, name),
            spec,
            "status {phase: 'Pending'}"),
        more);
  }

  public static V1.Pod pod(String name, String node, String... more) {
    return with(
        with(
            V1.Pod.getDefaultInstance(),
            metadata(NAMESPACE, name),
            "spec {nodeName: '" + node + "'}"),
        more);
  }

  public static String mounting(String claim) {
    return "spec {volumes {name: '%s' volumeSource {persistentVolumeClaim {claimName: '%s'}}}}"
        .formatted(claim, claim);
  }

  public static StoragePod lean(V1.Pod pod) {
    return StoragePod.of(Metadata.of(pod.getMetadata()), pod);
  }
}
