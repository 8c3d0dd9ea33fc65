package dev.ballast.it.replicaset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Pod;
import dev.ballast.replicaset.ReplicaSetModule;
import dev.ballast.testkit.Controllers;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.Request;
import dev.ballast.testkit.TestCluster;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ReplicaSetIT {
  @RegisterExtension final TestCluster cluster = new TestCluster();

  static Stream<Manifest> bothKinds() {
    return Stream.of(Manifest.replicaSet("web", 7), Manifest.replicationController("web", 7));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("bothKinds")
  void aSetFollowsItsSizeAndKeepsItsCostliestPod(Manifest set) {
    var kind = Kind.json(set.type());
    cluster.run(new ReplicaSetModule());
    cluster.create(set.with("spec.template.metadata.annotations.note", "copied"));
    awaitSize(kind, 7);
    String dear = cluster.list(Kinds.POD).getFirst().metadata().name();
    cluster.set(
        Kinds.POD,
        dear,
        "metadata.annotations",
        Map.of("controller.kubernetes.io/pod-deletion-cost", "9"));
    // The pod watch is in order, so the manager has seen the cost once it has seen this.
    cluster.delete(Kinds.POD, cluster.list(Kinds.POD).getLast().metadata().name());
    await().until(() -> cluster.pods().created() == 8 && cluster.pods().ready() == 7);

    cluster.set(kind, "web", "spec.replicas", 1);

    awaitSize(kind, 1);
    assertThat(active()).extracting(pod -> pod.metadata().name()).containsExactly(dear);
    assertThat(cluster.get(Kinds.WHOLE_POD, dear).getMetadata().getAnnotationsMap())
        .containsEntry("note", "copied");
    assertThat(cluster.pods().created()).isEqualTo(8);
    await()
        .untilAsserted(() ->
            assertThat(cluster.events("web"))
                .anyMatch(it -> it.startsWith("SuccessfulCreate: Created pods: web-"))
                .anyMatch(it -> it.startsWith("SuccessfulDelete: Deleted pods: web-")));
  }

  @Test
  void anOrphanIsAdoptedAndARelabelledPodIsReleasedAndReplaced() {
    cluster.create(Manifest.pod("stray", "web"));
    cluster.create(Manifest.replicaSet("web", 2));
    cluster.run(new ReplicaSetModule());
    awaitSize(Kinds.REPLICA_SET, 2);
    assertThat(cluster.get(Kinds.POD, "stray").metadata().controller()).isPresent();

    cluster.set(Kinds.POD, "stray", "metadata.labels.app", "debug");
    cluster.await(Kinds.POD, "stray", pod -> pod.metadata().owners().isEmpty());
    await().until(() -> cluster.pods().ready() == 3);

    cluster.set(Kinds.POD, "stray", "metadata.labels.app", "web");
    await().until(() -> cluster.pods().alive() == 2);
    assertThat(cluster.pods().created()).isEqualTo(3);
  }

  @Test
  void podsBecomeAvailableWithNoEventToMarkItAndATakeoverWritesNothing() {
    Controllers controllers = cluster.run(new ReplicaSetModule());
    cluster.create(Manifest.replicaSet("web", 2).with("spec.minReadySeconds", 2));
    awaitSize(Kinds.REPLICA_SET, 2);
    assertThat(active()).allMatch(pod -> !pod.readySince().plusSeconds(2).isAfter(Instant.now()));

    controllers.stop();
    cluster.network().forget();
    controllers.start();
    cluster.create(Manifest.replicaSet("later", 0));
    cluster.await(Kinds.REPLICA_SET, "later", set -> set.getStatus().getObservedGeneration() == 1);

    assertThat(cluster.network().writes()).extracting(Request::name).containsOnly("later");
  }

  @Test
  void podsThatFailAtOnceAreReplacedWithBackOffUntilTheTemplateIsFixed() {
    cluster.run(new ReplicaSetModule());
    Instant start = Instant.now();
    cluster.create(Manifest.replicaSet("web", 1).image("rejected"));
    await().until(() -> cluster.list(Kinds.POD).stream().filter(Pod::isFinished).count() >= 4);
    assertThat(Instant.now()).as("two retries, then a wait").isAfter(start.plusSeconds(1));
    Explanation explanation =
        new ReplicaSetModule()
            .explainers()
            .getFirst()
            .explain(new Evidence(cluster.reader()), cluster.key("web"), Instant.now());
    assertThat(explanation.verdict())
        .startsWith("0/1 replicas are available: 1 pod is SysctlForbidden");

    cluster.setImage(Kinds.REPLICA_SET, "web", "app:2");

    awaitSize(Kinds.REPLICA_SET, 1);
  }

  @Test
  void aSetThatIsBeingDeletedOnlyReportsItsPods() {
    cluster.run(new ReplicaSetModule());
    cluster.create(
        Manifest.replicaSet("web", 2).with("metadata.finalizers", List.of("example.com/hold")));
    awaitSize(Kinds.REPLICA_SET, 2);
    cluster.delete(Kinds.REPLICA_SET, "web");
    cluster.await(Kinds.REPLICA_SET, "web", set -> set.getStatus().getObservedGeneration() == 2);

    cluster.delete(Kinds.POD, active().getFirst().metadata().name());

    cluster.await(Kinds.REPLICA_SET, "web", set -> set.getStatus().getReplicas() == 1);
    assertThat(cluster.pods().created()).isEqualTo(2);
  }

  private List<Pod> active() {
    return cluster.list(Kinds.POD).stream().filter(Pod::isActive).toList();
  }

  private void awaitSize(Kind<?> kind, int size) {
    cluster.await(
        Kind.json(kind.type()),
        "web",
        set ->
            Stream.of("replicas", "fullyLabeledReplicas", "readyReplicas", "availableReplicas")
                .allMatch(count -> set.at("status", count).integer(0) == size));
  }
}
