package dev.ballast.it.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.testkit.Controllers;
import dev.ballast.testkit.Fault;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.Request;
import dev.ballast.testkit.TestCluster;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BindingIT {
  private static final String BINDER = "persistentvolume-binder";

  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final Disks disks = new Disks(cluster);

  @Test
  void aWaitingClaimBindsWhenItsVolumeComesAndThenCostsNothing() {
    Controllers controllers =
        disks.run(
            BINDER,
            "attachdetach",
            "pvc-protection",
            "pv-protection",
            "persistentvolume-expander",
            "ephemeral-volume");
    disks.add(disks.claim("data"));
    disks.awaitEvent("data", "ProvisioningFailed", cluster.namespace());
    cluster.network().forget();

    disks.add(disks.volume("disk").with("spec.capacity.storage", "5Gi"));

    PersistentVolumeClaim claim = disks.awaitBound("data");
    assertThat(claim.getStatus().getCapacityOrThrow("storage").getString()).isEqualTo("5Gi");
    assertThat(claim.getMetadata().getAnnotationsMap())
        .containsKeys("pv.kubernetes.io/bind-completed", "pv.kubernetes.io/bound-by-controller");
    assertThat(ownWrites())
        .extracting(Request::resource)
        .containsExactly(
            "persistentvolumes/status",
            "persistentvolumes",
            "persistentvolumes/status",
            "persistentvolumeclaims",
            "persistentvolumeclaims/status");
    await()
        .untilAsserted(() ->
            assertThat(controllers.metrics())
                .contains(
                    "pv_collector_bound_pv_count{storage_class=\""
                        + cluster.namespace()
                        + "\"} 1"));

    cluster.network().forget();
    controllers.restart();
    await()
        .during(Duration.ofMillis(300))
        .until(() -> lines(controllers, "workqueue_depth").allMatch(line -> line.endsWith(" 0.0")));
    List<String> reconciles = lines(controllers, "workqueue_work_duration_seconds_count").toList();
    cluster.clock().advance(Duration.ofHours(2));
    await()
        .during(Duration.ofMillis(500))
        .until(
            () -> lines(controllers, "workqueue_work_duration_seconds_count").toList(),
            reconciles::equals);
    assertThat(reconciles).isNotEmpty();
    assertThat(ownWrites()).isEmpty();
  }

  private List<Request> ownWrites() {
    return cluster.network().writes().stream()
        .filter(it -> it.uri().getPath().contains(cluster.namespace()))
        .toList();
  }

  private static Stream<String> lines(Controllers controllers, String metric) {
    return controllers.metrics().lines().filter(line -> line.startsWith(metric));
  }

  @Test
  void aBindingThatFailedHalfWayIsFinishedThoughABetterVolumeHasCome() {
    disks.add(disks.volume("large").with("spec.capacity.storage", "9Gi"));
    Controllers controllers = disks.run(BINDER);
    Fault fault =
        cluster.network().refuse(500, request -> request.is("update", "persistentvolumeclaims"));
    disks.add(disks.claim("data"));
    Disks.awaitRetry(fault);
    controllers.crash();
    fault.end();
    disks.add(disks.volume("fit"));
    cluster
        .network()
        .refuse(
            500, Fault.first(1, request -> request.is("update", "persistentvolumeclaims/status")));

    controllers.start();

    assertThat(disks.awaitBound("data").getSpec().getVolumeName()).isEqualTo(disks.named("large"));
    assertThat(disks.awaitPhase("fit", "Available").getSpec().hasClaimRef()).isFalse();
  }

  @Test
  void aVolumeIsReleasedOnlyOnceTheServerSaysThatItsClaimIsGone() {
    disks.run(BINDER);
    cluster.network().stallWatches("persistentvolumeclaims");
    String uid = Metadata.of(disks.add(disks.claim("unseen"))).uid();
    Fault fault =
        cluster.network().refuse(500, request -> request.is("get", "persistentvolumeclaims"));
    disks.add(left("early", "Delete", "unseen", uid));
    disks.add(left("orphan", "Delete", "gone", "1"));
    Disks.awaitRetry(fault);
    assertThat(cluster.network().writes())
        .noneMatch(request -> request.name().equals(disks.named("orphan")));

    fault.end();
    disks.add(
        left("dirty", "Recycle", "gone", "1")
            .with("spec.csi", null)
            .with("spec.nfs", Map.of("server", "files.example", "path", "/")));

    assertThat(disks.awaitPhase("orphan", "Released").getSpec().getClaimRef().getUid())
        .isEqualTo("1");
    assertThat(disks.awaitPhase("dirty", "Failed").getStatus().getMessage())
        .contains("does not scrub");
    disks.awaitEvent(disks.named("dirty"), "VolumeFailedRecycle");
    await()
        .until(() ->
            cluster.network().requests().stream()
                .anyMatch(it -> it.name().equals("unseen") && it.code() == 200));
    assertThat(cluster.get(Kinds.VOLUME, disks.named("early")).getStatus().getPhase())
        .isIn("Pending", "Bound");
    cluster.network().dropWatches("persistentvolumeclaims");
    assertThat(disks.awaitBound("unseen").getSpec().getVolumeName())
        .isEqualTo(disks.named("early"));
  }

  private Manifest left(String name, String policy, String claim, String uid) {
    return disks
        .volume(name)
        .with("spec.persistentVolumeReclaimPolicy", policy)
        .with("spec.claimRef", Map.of("namespace", cluster.namespace(), "name", claim, "uid", uid));
  }

  @Test
  void aMigratedPluginsClaimIsOrderedFromItsDriverAndResizedByIt() {
    disks.run(BINDER, "persistentvolume-expander");
    String uid = Metadata.of(disks.add(disks.claim("data"))).uid();
    disks.add(
        Manifest.of(Kinds.STORAGE_CLASS.type(), cluster.namespace())
            .with("provisioner", "kubernetes.io/aws-ebs")
            .with("allowVolumeExpansion", true));
    awaitAnnotation("volume.kubernetes.io/storage-provisioner");
    awaitAnnotation("volume.beta.kubernetes.io/storage-provisioner");
    disks.add(
        left("old", "Retain", "data", uid)
            .with("spec.csi", null)
            .with("spec.awsElasticBlockStore.volumeID", "vol-1"));
    disks.awaitBound("data");

    cluster.set(Kinds.CLAIM, "data", "spec.resources.requests.storage", "2Gi");

    assertThat(
            awaitAnnotation("volume.kubernetes.io/storage-resizer")
                .getStatus()
                .getCapacityOrThrow("storage")
                .getString())
        .isEqualTo("1Gi");
    disks.awaitEvent("data", "ExternalExpanding", "2Gi");
  }

  private PersistentVolumeClaim awaitAnnotation(String key) {
    return cluster.await(
        Kinds.CLAIM,
        "data",
        claim -> claim.getMetadata().getAnnotationsOrDefault(key, "").equals("ebs.csi.aws.com"));
  }
}
