package dev.ballast.it.apps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.Pod;
import dev.ballast.apps.AppsModule;
import dev.ballast.support.Revision;
import dev.ballast.testkit.Fault;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import io.kubernetes.client.proto.V1.PodSpec;
import io.kubernetes.client.proto.V1Apps.StatefulSet;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StatefulSetIT {
  private static final Kind<StatefulSet> SETS = Kinds.STATEFUL_SET;
  private static final String POLICY = "spec.persistentVolumeClaimRetentionPolicy";
  private static final List<?> CLAIMS =
      Json.parse(
              """
              [{"metadata": {"name": "data"},
                "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}}]
              """)
          .list();

  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final Apps apps = new Apps(cluster);

  @BeforeEach
  void runTheController() {
    cluster.controllers(new AppsModule()).only("statefulset").start();
  }

  @Test
  void claimsGoOnlyWithWhatThePolicySays() {
    cluster.create(
        Apps.statefulSet("db", 3)
            .with("spec.ordinals.start", 9)
            .with("spec.volumeClaimTemplates", CLAIMS)
            .with(
                "spec.template.spec.volumes", List.of(Map.of("name", "data", "emptyDir", Map.of())))
            .with(POLICY, Map.of("whenDeleted", "Delete", "whenScaled", "Delete")));
    cluster.awaitRollout(SETS, "db");
    PodSpec pod = cluster.get(Kinds.WHOLE_POD, "db-10").getSpec();
    assertThat(pod.getHostname() + "." + pod.getSubdomain()).isEqualTo("db-10.peers");
    assertThat(pod.getVolumes(0).getVolumeSource().getPersistentVolumeClaim().getClaimName())
        .isEqualTo("data-db-10");

    scale(2);
    assertThat(owners(11)).containsExactly("db-11");
    cluster.set(SETS, "db", POLICY + ".whenScaled", "Retain");
    scale(1);
    assertThat(owners(10)).containsExactly("db");
    cluster.set(SETS, "db", POLICY, Map.of("whenDeleted", "Retain", "whenScaled", "Delete"));
    await().until(() -> owners(9).isEmpty() && owners(10).isEmpty());

    cluster.set(SETS, "db", "spec.replicas", 3);
    apps.awaitEvent("db", "FailedCreate", "data-db-11 belongs to an earlier pod");
    assertThat(cluster.find(Kinds.POD, "db-11")).isEmpty();
    cluster.set(Kinds.CLAIM, "data-db-11", "metadata.finalizers", List.of());
    cluster.delete(Kinds.CLAIM, "data-db-11");
    cluster.awaitRollout(SETS, "db");
    assertThat(owners(11)).isEmpty();
    assertThat(cluster.network().writes())
        .noneMatch(it -> it.is("delete", "persistentvolumeclaims") || it.code() == 403);
  }

  @Test
  void aPartitionOutlivesADeleteAndScalingToZeroAndKubectlUndoesIt() {
    Fault lost =
        cluster
            .network()
            .loseReply(Fault.first(2, it -> it.verb().equals("create") && it.isWrite()));
    cluster.create(
        Apps.statefulSet("db", 2).with("spec.updateStrategy.rollingUpdate.partition", 1));
    cluster.awaitRollout(SETS, "db");
    assertThat(lost.hits()).isEqualTo(2);
    cluster.setImage(SETS, "db", "app:2");
    await().until(() -> cluster.pods().ready("app:2") == 1);

    scale(0);
    cluster.set(SETS, "db", "spec.replicas", 2);
    await().until(() -> cluster.pods().ready("app:1") == 1 && cluster.pods().ready("app:2") == 1);
    cluster.kubectl("rollout", "undo", "sts/db");
    cluster.awaitRollout(SETS, "db");

    assertThat(cluster.list(Revision.KIND))
        .extracting(Revision::number)
        .containsExactlyInAnyOrder(2L, 3L);
    assertThat(cluster.pods().created()).isEqualTo(6);
  }

  @Test
  void aStuckPodIsNamedAndReplacedOnRequestWhileARejectedOneBacksOff() {
    cluster.create(Apps.statefulSet("bad", 1).image("rejected:1"));
    cluster.create(Apps.statefulSet("db", 1).image("missing:1"));
    String stuck = cluster.await(Kinds.POD, "db-0", pod -> pod.trouble() != null).metadata().uid();
    cluster.setImage(SETS, "db", "app:2");
    cluster.await(SETS, "db", set -> set.getStatus().getObservedGeneration() == 2);

    assertThat(apps.explain("sts/db"))
        .contains(
            "Stuck", "ImagePullBackOff", "kubectl delete pod -n " + cluster.namespace() + " db-0");
    assertThat(cluster.get(Kinds.POD, "db-0").metadata().uid()).isEqualTo(stuck);
    cluster.set(
        SETS, "db", "metadata.annotations", Map.of("ballast.dev/replace-stuck-pods", "true"));
    cluster.awaitRollout(SETS, "db");

    apps.awaitEvent("bad", "RecreatingFailedPod", "SysctlForbidden", "after 2 s");
    cluster.setImage(SETS, "bad", "app:2");
    cluster.awaitRollout(SETS, "bad");
    assertThat(cluster.pods().created()).isLessThan(10);
  }

  @Test
  void aNameStaysTakenUntilItsPodIsGoneAndStopsNoOtherOrdinal() {
    cluster.create(Manifest.pod("db-0", "other"));
    cluster.create(Apps.statefulSet("db", 2).with("spec.podManagementPolicy", "Parallel"));
    cluster.await(Kinds.POD, "db-1", Pod::ready);
    apps.awaitEvent("db", "FailedCreate", "db-0", "does not belong to the set");
    cluster.delete(Kinds.POD, "db-0");
    cluster.awaitRollout(SETS, "db");

    cluster.set(
        Kinds.POD,
        "db-0",
        "metadata.labels",
        Map.of("statefulset.kubernetes.io/pod-name", "wrong"));
    cluster.await(Kinds.POD, "db-0", pod -> !pod.metadata().labels().containsValue("wrong"));
    Pod old = cluster.get(Kinds.POD, "db-1");
    cluster.nodes().heartbeats().silence(old.node());
    cluster.setImage(SETS, "db", "app:2");
    cluster.await(Kinds.POD, "db-1", pod -> pod.metadata().isDeleting());
    cluster.clock().advance(Duration.ofMinutes(10));
    cluster.await(SETS, "db", set -> set.getStatus().getCurrentReplicas() == 1);
    assertThat(cluster.get(Kinds.POD, "db-1").metadata().uid()).isEqualTo(old.metadata().uid());
    cluster.nodes().heartbeats().resume(old.node());
    cluster.awaitRollout(SETS, "db");
  }

  private void scale(int replicas) {
    cluster.set(SETS, "db", "spec.replicas", replicas);
    cluster.awaitRollout(SETS, "db");
  }

  private List<String> owners(int ordinal) {
    return Kinds.CLAIM.metadata(cluster.get(Kinds.CLAIM, "data-db-" + ordinal)).owners().stream()
        .map(Owner::name)
        .toList();
  }
}
