package dev.ballast.it.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Kinds;
import dev.ballast.it.NeedsKubernetes134;
import dev.ballast.storage.shared.StorageKinds;
import dev.ballast.testkit.Fault;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ProtectionIT {
  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final Disks disks = new Disks(cluster);

  @Test
  void aClaimIsHeldByAFinishedPodThatNoCacheHasSeenAndWhilePodsCannotBeListed() {
    disks.run("persistentvolume-binder", "pvc-protection", "pv-protection");
    disks.bind("data", disks.volume("disk"));
    cluster.network().stallWatches("pods");
    cluster.create(Disks.pod("report", "elsewhere", "data"));
    cluster.create(Disks.pod("unscheduled", null, "data"));
    cluster.set(Kinds.POD, "report", "status.phase", "Succeeded");
    Fault fault = cluster.network().refuse(500, request -> request.is("list", "pods"));

    cluster.delete(Kinds.VOLUME, disks.named("disk"));
    cluster.delete(Kinds.CLAIM, "data");
    Disks.awaitRetry(fault);
    fault.end();

    disks.awaitEvent("data", "ClaimInUse", "deleted: report (finished)");
    assertThat(cluster.find(Kinds.CLAIM, "data")).isPresent();
    assertThat(cluster.find(Kinds.VOLUME, disks.named("disk"))).isPresent();
    cluster.network().dropWatches("pods");
    cluster.delete(Kinds.POD, "report");
    disks.awaitGone(Kinds.CLAIM, "data");
    disks.awaitGone(Kinds.VOLUME, disks.named("disk"));
  }

  @Test
  void oneListOfPodsServesManyClaimsAndAMissingFinalizerReturns() {
    for (int n = 0; n < 10; n++) {
      cluster.create(disks.claim("old-" + n));
      cluster.delete(Kinds.CLAIM, "old-" + n);
    }
    disks.add(disks.claim("bare"));
    cluster.set(Kinds.CLAIM, "bare", "metadata.finalizers", List.of());

    disks.run("pvc-protection");

    cluster.await(Kinds.CLAIM, "bare", claim -> claim.getMetadata().getFinalizersCount() == 1);
    await().until(() -> cluster.list(Kinds.CLAIM).size() == 1);
    assertThat(cluster.network().requests())
        .filteredOn(it -> it.is("list", "pods") && !it.account().isEmpty())
        .hasSize(1);
  }

  @Test
  @NeedsKubernetes134
  void anAttributesClassStaysUntilNoClaimNamesIt() {
    String gold = disks.named("gold");
    String iron = disks.named("iron");
    for (String name : List.of(gold, iron)) {
      disks.add(
          Manifest.of(StorageKinds.ATTRIBUTES_CLASS.type(), name)
              .with("driverName", Disks.DRIVER)
              .with("parameters.iops", "9"));
      cluster.delete(StorageKinds.ATTRIBUTES_CLASS, name);
    }
    disks.add(disks.claim("data"));
    cluster.set(
        Kinds.CLAIM,
        "data",
        "status.modifyVolumeStatus",
        Map.of("targetVolumeAttributesClassName", gold, "status", "Pending"));

    disks.run("volumeattributesclass-protection-controller");

    disks.awaitGone(StorageKinds.ATTRIBUTES_CLASS, iron);
    assertThat(cluster.find(StorageKinds.ATTRIBUTES_CLASS, gold)).isPresent();
    cluster.set(Kinds.CLAIM, "data", "status.modifyVolumeStatus", null);
    disks.awaitGone(StorageKinds.ATTRIBUTES_CLASS, gold);
  }
}
