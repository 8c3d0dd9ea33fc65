package dev.ballast.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Kinds;
import dev.ballast.cluster.ClusterException;
import dev.ballast.cluster.Document;
import dev.ballast.cluster.JsonApi;
import dev.ballast.cluster.Mirror;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.util.List;
import java.util.Map;

/** A few volumes, and the CSI driver that attaches them. */
final class Disks {
  static final String ATTACHMENTS = "/apis/storage.k8s.io/v1/volumeattachments";
  private static final String VOLUMES = "/api/v1/persistentvolumes";
  private static final Map<?, ?> RELEASED = Map.of("metadata", Map.of("finalizers", List.of()));

  private final JsonApi api;
  private final String owner;
  private final Mirror attachments;

  Disks(TestCluster cluster, int count) {
    api = cluster.local().api();
    owner = cluster.namespace();
    cluster.afterwards(this::remove);
    for (int n = 0; n < count; n++) {
      cluster.create(
          Manifest.of(Kinds.VOLUME.type(), owner + "-" + n)
              .with("spec.storageClassName", owner)
              .with("spec.capacity.storage", "1Gi")
              .with("spec.accessModes", List.of("ReadWriteOnce"))
              .with(
                  "spec.csi",
                  Map.of("driver", "disk.example.com", "volumeHandle", owner + "-" + n)));
    }
    attachments = api.mirror(ATTACHMENTS, (_, _) -> {});
    cluster.afterwards(attachments::close);
  }

  Map<String, ?> claimTemplate() {
    var spec =
        Map.of(
            "storageClassName",
            owner,
            "accessModes",
            List.of("ReadWriteOnce"),
            "resources",
            Map.of("requests", Map.of("storage", "1Gi")));
    return Map.of("metadata", Map.of("name", "data"), "spec", spec);
  }

  /**
   * Finishes the attaches and detaches that have been asked for. Until then, they are under way.
   */
  void work() {
    for (Document attachment : ours()) {
      String path = ATTACHMENTS + "/" + attachment.name();
      try {
        if (attachment.isTerminating()) {
          api.patch(path, RELEASED);
        } else if (!isAttached(attachment)) {
          api.patch(
              path, Map.of("metadata", Map.of("finalizers", List.of("example.com/attacher"))));
          api.patch(path + "/status", Map.of("status", Map.of("attached", true)));
        }
      } catch (ClusterException e) {
        assertThat(e.code()).as(e.getMessage()).isIn(404, 422);
      }
    }
  }

  /** The node of each disk that is attached. */
  List<String> nodes() {
    return ours().stream()
        .filter(Disks::isAttached)
        .map(it -> it.text("spec", "nodeName"))
        .toList();
  }

  private static boolean isAttached(Document attachment) {
    return attachment.text("status", "attached").equals("true");
  }

  private List<Document> ours() {
    return attachments.objects().stream()
        .filter(it -> it.text("spec", "nodeName").startsWith(owner))
        .toList();
  }

  private void remove() {
    for (String path :
        List.of(ATTACHMENTS, VOLUMES, "/api/v1/namespaces/" + owner + "/persistentvolumeclaims")) {
      for (Document object : api.get(path).list("items")) {
        if (object.toString().contains(owner)) {
          api.patch(path + "/" + object.name(), RELEASED);
          api.delete(path + "/" + object.name());
        }
      }
    }
  }
}
