package dev.ballast.it.apps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.apps.AppsModule;
import dev.ballast.cluster.Programs;
import dev.ballast.cluster.TetheredProcess;
import dev.ballast.cluster.User;
import dev.ballast.support.Revision;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.Runtime.RawExtension;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.PodSpec;
import io.kubernetes.client.proto.V1Apps.ControllerRevision;
import io.kubernetes.client.proto.V1Apps.StatefulSetStatus;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class RevisionsIT {
  private static final Kind<ControllerRevision> REVISIONS = Kinds.CONTROLLER_REVISION;
  private static final Json AWKWARD =
      Json.parse(
          """
          {"enableServiceLinks": false,
           "volumes": [{"name": "tmp", "emptyDir": {}}, {"name": "settings", "configMap": {"name": "a"}}],
           "containers": [{"name": "app", "image": "app:1", "args": ["", "größe \\"𝄞\\" \\n\\b\\u2028<b>&"],
             "resources": {"limits": {"memory": "1Gi"}}, "ports": [{"name": "web", "containerPort": 80}],
             "readinessProbe": {"httpGet": {"port": "web"}}, "livenessProbe": {"grpc": {"port": 81}},
             "env": [{"name": "NODE", "valueFrom": {"fieldRef": {"fieldPath": "spec.nodeName"}}}]}]}
          """);

  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final Apps apps = new Apps(cluster);

  @Test
  void revisionsAndPodsAreTheStockManagersAndATakeoverWritesNothing(@TempDir Path folder) {
    String twin = cluster.newNamespace();
    List<Manifest> sets =
        List.of(awkward(Apps.statefulSet("db", 1)), awkward(apps.daemonSet("agent")));
    sets.forEach(cluster::create);
    var stock =
        List.of(
            Programs.find("kube-controller-manager").toString(),
            "--kubeconfig=" + cluster.local().kubeconfig(User.ADMIN),
            "--controllers=statefulset,daemonset",
            "--leader-elect=false",
            "--secure-port=0");
    try (var _ = TetheredProcess.start(stock, folder.resolve("log"))) {
      cluster.awaitRollout(Kinds.STATEFUL_SET, "db");
      apps.awaitDaemons("agent", 3);
    }

    cluster.run(new AppsModule());
    sets.forEach(set -> cluster.create(set.in(twin)));
    await().until(() -> cluster.pods(twin).ready() == 4);

    assertThat(cluster.network().writes()).allMatch(it -> it.namespace().equals(twin));
    assertThat(cluster.network().requests())
        .as("a dry run may only list")
        .noneMatch(it -> it.is("get", "daemonsets") || it.is("get", "statefulsets"));
    List<Revision> ours = cluster.reader().list(Revision.KIND, twin);
    List<Revision> theirs = cluster.list(Revision.KIND);
    assertThat(ours)
        .extracting(Revision::data)
        .isEqualTo(theirs.stream().map(Revision::data).toList());
    assertThat(ours.getLast().name()).isEqualTo(theirs.getLast().name()).startsWith("db-");
    V1.Pod pod = cluster.reader().get(Kinds.WHOLE_POD, new Key(twin, "db-0")).orElseThrow();
    V1.Pod model = cluster.get(Kinds.WHOLE_POD, "db-0");
    assertThat(pod.getMetadata().getLabelsMap()).isEqualTo(model.getMetadata().getLabelsMap());
    assertThat(withoutTokenOrNode(pod)).isEqualTo(withoutTokenOrNode(model));
  }

  @Test
  void orphansFromAnOlderReleaseAreAdoptedByMeaningAndNothingRestarts() {
    List<Manifest> sets = List.of(Apps.statefulSet("db", 1), apps.daemonSet("agent"));
    String node = cluster.nodes().names().getFirst();
    for (Manifest set : sets) {
      String name = set.json().at("metadata", "name").text();
      Json template = set.json().at("spec", "template");
      // It lacks the defaults, and its keys are not sorted, so the server refuses to patch it.
      Json old =
          template.with(
              List.of("metadata"),
              Json.parse("{\"labels\": {\"app\": \"" + name + "\"}, \"creationTimestamp\": null}"));
      revision(
          name + "-old",
          name,
          1,
          Json.EMPTY.with(List.of("spec", "template"), old.with("$patch", "replace")));
      cluster.create(
          Manifest.pod(name + "-0", name)
              .with("spec.nodeName", node)
              .with("metadata.labels." + Revision.POD_LABEL, name + "-old"));
    }
    revision(
        "agent-twin",
        "agent",
        2,
        Json.parse(cluster.get(Revision.KIND, "agent-old").data().toStringUtf8()));
    cluster.run(new AppsModule());
    sets.forEach(cluster::create);
    cluster.awaitRollout(Kinds.STATEFUL_SET, "db");
    apps.awaitDaemons("agent", 3);

    assertThat(cluster.pods().created()).isEqualTo(4);
    assertThat(cluster.pods().deleted()).isZero();
    assertThat(cluster.list(Revision.KIND))
        .allMatch(it -> it.metadata().controller().isPresent())
        .extracting(Revision::name)
        .containsExactly("agent-twin", "db-old");
    assertThat(cluster.get(Kinds.POD, "agent-0").metadata().labels())
        .containsEntry(Revision.POD_LABEL, "agent-twin");
  }

  @Test
  void aTakenNameRaisesTheCollisionCountAndARevisionWithUnknownFieldsStillMakesPods() {
    Json set =
        cluster.create(
            Apps.statefulSet("db", 1).with("spec.updateStrategy.rollingUpdate.partition", 1));
    Json template = set.at("spec", "template");
    revision(
        "db-" + Revision.hashOf(Revision.dataOf(template), 0),
        "other",
        1,
        Json.EMPTY.with("other", "data"));
    Json newer = template.with(List.of("spec", "fieldOfTheFuture"), true);
    revision("db-newer", "db", 1, Json.parse(Revision.dataOf(newer).toStringUtf8()));
    cluster.set(Kinds.STATEFUL_SET, "db", "status.currentRevision", "db-newer");
    cluster.run(new AppsModule());

    StatefulSetStatus status =
        cluster
            .await(Kinds.STATEFUL_SET, "db", it -> it.getStatus().getReadyReplicas() == 1)
            .getStatus();
    assertThat(status.getCollisionCount()).isOne();
    assertThat(status.getUpdateRevision())
        .isEqualTo("db-" + Revision.hashOf(Revision.dataOf(template), 1));
    assertThat(cluster.get(Kinds.POD, "db-0").metadata().labels())
        .containsEntry(Revision.POD_LABEL, "db-newer");
  }

  private void revision(String name, String app, int number, Json data) {
    var metadata =
        ObjectMeta.newBuilder()
            .setNamespace(cluster.namespace())
            .setName(name)
            .putLabels("app", app);
    cluster
        .writer()
        .create(
            REVISIONS,
            ControllerRevision.newBuilder()
                .setMetadata(metadata)
                .setRevision(number)
                .setData(RawExtension.newBuilder().setRaw(ByteString.copyFromUtf8(data.toString())))
                .build());
  }

  private static Manifest awkward(Manifest set) {
    return set.with(
        "spec.template.spec",
        AWKWARD.with("nodeSelector", set.json().at("spec", "template", "spec", "nodeSelector")));
  }

  private static PodSpec withoutTokenOrNode(V1.Pod pod) {
    PodSpec.Builder spec = pod.getSpec().toBuilder().clearNodeName();
    spec.getContainersBuilder(0).clearVolumeMounts();
    return spec.clearVolumes().addAllVolumes(pod.getSpec().getVolumesList().subList(0, 2)).build();
  }
}
