package dev.ballast.it.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.storage.shared.StorageKinds;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Claims that are made, bound, attached and released. */
final class StorageStories {
  private static final Kind<Json> ATTACHMENTS = Kind.json(StorageKinds.ATTACHMENT.type());

  private StorageStories() {}

  static List<Story> all() {
    return List.of(binding(), movingDisk(), ephemeralClaims(), deviceClaims());
  }

  private static Story binding() {
    return Story.of(
            "binding",
            "persistentvolume-binder",
            "persistentvolumeclaim-protection",
            "persistentvolume-protection")
        .tells(sweep ->
            sweep
                .step(run -> Stream.of(1, 2).forEach(size -> run.create(volume(run, size))))
                .step(run -> run.create(claim(run)))
                .step(run -> run.delete(Kinds.CLAIM, "data"))
                .step(run -> run.delete(Kinds.VOLUME, disk(run, 2)))
                .invariant(run ->
                    assertThat(
                            run.find(Kinds.VOLUME, disk(run, 2))
                                .filter(it -> it.getSpec().hasClaimRef()))
                        .as("a second volume for the claim")
                        .isEmpty())
                .atTheEnd(run ->
                    assertThat(run.get(Kinds.VOLUME, disk(run, 1)).getStatus().getPhase())
                        .isEqualTo("Released")));
  }

  private static Story movingDisk() {
    return Story.of("moving-disk", "persistentvolume-attach-detach")
        .given((run, _) -> {
          var managed = Map.of("volumes.kubernetes.io/controller-managed-attach-detach", "true");
          run.nodes()
              .names()
              .forEach(
                  it -> run.nodes().patch(it, Map.of("metadata", Map.of("annotations", managed))));
          Metadata claim =
              Metadata.of(run.create(claim(run).with("spec.volumeName", disk(run, 1))));
          run.create(
              volume(run, 1)
                  .with(
                      "spec.claimRef",
                      Map.of("namespace", claim.namespace(), "name", "data", "uid", claim.uid())));
          run.set(Kinds.CLAIM, "data", "status.phase", "Bound");
        })
        .tells(sweep ->
            sweep
                .step(run -> run.create(user(run, "first", 0)))
                .step(StorageStories::attach)
                .step(run -> {
                  run.create(user(run, "second", 1));
                  run.delete(Kinds.POD, "first");
                })
                .step(
                    run -> run.set(ATTACHMENTS, attachment(run), "metadata.finalizers", List.of()))
                .step(StorageStories::attach)
                .ignoring("csi-\\p{XDigit}{64}")
                .invariant(run -> assertThat(attachments(run)).hasSizeLessThan(2))
                .atTheEnd(run ->
                    assertThat(
                            run.get(Kinds.NODE, run.nodes().names().get(1))
                                .getStatus()
                                .getVolumesAttachedList())
                        .hasSize(1)));
  }

  private static Story ephemeralClaims() {
    return Story.of("ephemeral-claims", "ephemeral-volume")
        .tells(sweep ->
            sweep
                .step(run -> {
                  var template =
                      Map.of("volumeClaimTemplate", Map.of("spec", claim(run).json().at("spec")));
                  run.create(
                      Manifest.pod("work", "work")
                          .with(
                              "spec.volumes",
                              Stream.of("one", "two")
                                  .map(it -> Map.of("name", it, "ephemeral", template))
                                  .toList()));
                })
                .atTheEnd(run -> assertThat(run.list(Kinds.CLAIM)).hasSize(2)));
  }

  private static Story deviceClaims() {
    var request = Map.of("name", "gpu", "exactly", Map.of("deviceClassName", "gpu"));
    var entries =
        Stream.of("one", "two")
            .map(it -> Map.of("name", it, "resourceClaimTemplateName", "gpu"))
            .toList();
    return Story.of("device-claims", "resourceclaim")
        .given((run, _) ->
            run.create(
                Manifest.of(StorageKinds.RESOURCE_CLAIM_TEMPLATE.type(), "gpu")
                    .with("spec.spec.devices.requests", List.of(request))))
        .tells(sweep ->
            sweep
                .step(run ->
                    run.create(
                        Manifest.pod("work", "work")
                            .image("ignored")
                            .with("spec.resourceClaims", entries)))
                .step(run -> run.set(Kinds.POD, "work", "status.phase", "Succeeded"))
                // The pod goes on naming its claims, whose names were generated.
                .ignoring("(?<=resourceClaimName = ).*")
                .invariant(
                    run -> assertThat(run.list(StorageKinds.RESOURCE_CLAIM)).hasSizeLessThan(3))
                .atTheEnd(run -> assertThat(run.list(StorageKinds.RESOURCE_CLAIM)).isEmpty()));
  }

  private static String disk(TestCluster run, int size) {
    return run.namespace() + "-disk-" + size;
  }

  private static Manifest volume(TestCluster run, int size) {
    return Manifest.of(Kinds.VOLUME.type(), disk(run, size))
        .with("spec.storageClassName", run.namespace())
        .with("spec.capacity.storage", size + "Gi")
        .with("spec.accessModes", List.of("ReadWriteOnce"))
        .with("spec.csi", Map.of("driver", "disk.example.com", "volumeHandle", disk(run, size)));
  }

  private static Manifest claim(TestCluster run) {
    return Manifest.of(Kinds.CLAIM.type(), "data")
        .with("spec.storageClassName", run.namespace())
        .with("spec.resources.requests.storage", "1Gi")
        .with("spec.accessModes", List.of("ReadWriteOnce"));
  }

  private static Manifest user(TestCluster run, String name, int node) {
    return Manifest.pod(name, name)
        .with("spec.nodeName", run.nodes().names().get(node))
        .with(
            "spec.volumes",
            List.of(Map.of("name", "data", "persistentVolumeClaim", Map.of("claimName", "data"))));
  }

  /** As a CSI driver's attacher does. */
  private static void attach(TestCluster run) {
    String name = attachment(run);
    run.set(ATTACHMENTS, name, "metadata.finalizers", List.of("external-attacher/test"));
    run.set(ATTACHMENTS, name, "status.attached", true);
  }

  private static String attachment(TestCluster run) {
    return Metadata.of(attachments(run).getFirst()).name();
  }

  private static List<Json> attachments(TestCluster run) {
    return run.list(ATTACHMENTS).stream()
        .filter(it -> it.at("spec", "nodeName").text().startsWith(run.namespace()))
        .toList();
  }
}
