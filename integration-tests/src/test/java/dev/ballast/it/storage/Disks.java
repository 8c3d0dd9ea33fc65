package dev.ballast.it.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.storage.StorageModule;
import dev.ballast.testkit.Controllers;
import dev.ballast.testkit.Fault;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import io.kubernetes.client.proto.V1.PersistentVolume;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Volumes, claims and pods for one test. Volumes are named after its namespace, and go with it. */
record Disks(TestCluster cluster) {
  static final String DRIVER = "disk.example.com";
  static final List<String> ONCE = List.of("ReadWriteOnce");

  String named(String name) {
    return cluster.namespace() + "-" + name;
  }

  /** A CSI volume of 1Gi, whose class is the test's own. */
  Manifest volume(String name) {
    return Manifest.of(Kinds.VOLUME.type(), named(name))
        .with("spec.storageClassName", cluster.namespace())
        .with("spec.capacity.storage", "1Gi")
        .with("spec.accessModes", ONCE)
        .with("spec.csi", Map.of("driver", DRIVER, "volumeHandle", named(name)));
  }

  Manifest claim(String name) {
    return Manifest.of(Kinds.CLAIM.type(), name)
        .with("spec.storageClassName", cluster.namespace())
        .with("spec.resources.requests.storage", "1Gi")
        .with("spec.accessModes", ONCE);
  }

  /** A pod that no simulated node touches, and that goes at once when it is deleted. */
  static Manifest pod(String name, String node, String... claims) {
    return Manifest.pod(name, name)
        .image("ignored:1")
        .with("spec.nodeName", node)
        .with("spec.terminationGracePeriodSeconds", 0)
        .with(
            "spec.volumes",
            Stream.of(claims)
                .map(it -> Map.of("name", it, "persistentVolumeClaim", Map.of("claimName", it)))
                .toList());
  }

  /** Creates an object, and removes it after the test whatever its finalizers. */
  Json add(Manifest manifest) {
    Json created = cluster.create(manifest);
    removeAfterwards(manifest.type(), Metadata.of(created).name());
    return created;
  }

  void removeAfterwards(ResourceType type, String name) {
    cluster.afterwards(() ->
        await().ignoreException(ApiException.class).until(() -> remove(Kind.json(type), name)));
  }

  private boolean remove(Kind<Json> kind, String name) {
    if (cluster.find(kind, name).isEmpty()) {
      return true;
    }
    cluster.delete(kind, name);
    cluster
        .find(kind, name)
        .ifPresent(_ -> cluster.set(kind, name, "metadata.finalizers", List.of()));
    return true;
  }

  /** A claim of this name on {@code volume}, which a running binder binds. */
  void bind(String name, Manifest volume) {
    add(volume);
    add(claim(name).with("spec.volumeName", Metadata.of(volume.json()).name()));
    awaitBound(name);
  }

  PersistentVolumeClaim awaitBound(String claim) {
    return cluster.await(Kinds.CLAIM, claim, it -> it.getStatus().getPhase().equals("Bound"));
  }

  PersistentVolume awaitPhase(String volume, String phase) {
    return cluster.await(
        Kinds.VOLUME, named(volume), it -> it.getStatus().getPhase().equals(phase));
  }

  void awaitGone(Kind<?> kind, String name) {
    await().alias(name + " is gone").until(() -> cluster.find(kind, name).isEmpty());
  }

  /** Events about an object with no namespace are in {@code default}. */
  void awaitEvent(String name, String... parts) {
    await()
        .untilAsserted(() ->
            assertThat(
                    cluster
                        .reader()
                        .list(
                            Kinds.EVENT,
                            name.startsWith(cluster.namespace()) ? "default" : cluster.namespace()))
                .filteredOn(event -> event.getInvolvedObject().getName().equals(name))
                .extracting(event -> event.getReason() + ": " + event.getMessage())
                .anySatisfy(text -> assertThat(text).contains(parts)));
  }

  /** Waits until a request has been refused twice, so that one whole reconcile met the fault. */
  static void awaitRetry(Fault fault) {
    await().until(() -> fault.hits() >= 2);
  }

  Controllers run(String... controllers) {
    return cluster.controllers(new StorageModule()).only(controllers).start();
  }
}
