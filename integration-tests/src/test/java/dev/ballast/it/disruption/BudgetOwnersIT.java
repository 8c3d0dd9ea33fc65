package dev.ballast.it.disruption;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.ResourceType;
import dev.ballast.disruption.DisruptionModule;
import dev.ballast.testkit.Controllers;
import dev.ballast.testkit.Fault;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.Request;
import dev.ballast.testkit.TestCluster;
import io.kubernetes.client.proto.V1Policy.PodDisruptionBudgetStatus;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BudgetOwnersIT {
  private static final ResourceType JOB = new ResourceType("batch", "v1", "Job", "jobs", true);
  private static final ResourceType FLEET =
      new ResourceType("budgets.example.com", "v1", "Fleet", "fleets", true);
  private static final String FLEET_DEFINITION =
      """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: fleets.budgets.example.com}
      spec:
        group: budgets.example.com
        scope: Namespaced
        names: {kind: Fleet, plural: fleets}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
          subresources:
            scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
      """;

  @RegisterExtension final TestCluster cluster = new TestCluster();

  @BeforeEach
  void createTheBudget() {
    cluster.create(Manifest.budget("web").with("spec.maxUnavailable", 1));
  }

  @Test
  void scalingOrDeletingAnOwnerRecomputesItsBudgetThoughNoPodChanges() {
    createWithPods(Manifest.workload(Kinds.STATEFUL_SET.type(), "web", 2), 2);
    cluster.run(new DisruptionModule());
    awaitNumbers(2, 1);

    cluster.set(Kinds.STATEFUL_SET, "web", "spec.replicas", 3);
    awaitNumbers(3, 0);
    cluster.set(Kinds.STATEFUL_SET, "web", "spec.replicas", 2);
    awaitNumbers(2, 1);

    cluster.delete(Kinds.STATEFUL_SET, "web");
    awaitClosed("StatefulSet web: not found");
    assertThat(cluster.get(Kinds.BUDGET, "web").getStatus().getExpectedPods()).isEqualTo(2);
  }

  @Test
  void aCustomOwnerIsReadThroughItsScaleAndClosesTheBudgetWhileThatFails() {
    cluster.apply(FLEET_DEFINITION);
    cluster.kubectl("wait", "--for=condition=Established", "crd/fleets.budgets.example.com");
    var fleets = Kind.json(FLEET);
    createWithPods(Manifest.of(FLEET, "web").with("spec.replicas", 2), 2);
    cluster.run(new DisruptionModule());
    awaitNumbers(2, 1);
    cluster.set(fleets, "web", "spec.replicas", 3);
    awaitNumbers(3, 0);

    Predicate<Request> scale = it -> it.is("get", "fleets/scale");
    Fault absent = cluster.network().refuse(404, scale);
    cluster.set(fleets, "web", "spec.replicas", 2);
    awaitClosed("Fleet web: not found");
    absent.end();
    cluster.set(fleets, "web", "spec.replicas", 1);
    awaitNumbers(1, 2);

    cluster.network().delay(Duration.ofSeconds(20), scale);
    cluster.set(fleets, "web", "spec.replicas", 2);
    awaitClosed("takes too long");
  }

  @Test
  void ownersInTheGroupExtensionsAreTodaysDeploymentsAndReplicaSets() {
    Json deployment = cluster.create(Manifest.deployment("web", 3));
    Json set =
        cluster.create(
            Manifest.replicaSet("web-1", 1)
                .with("metadata.ownerReferences", inExtensions("Deployment", deployment)));
    cluster.create(
        Manifest.pod("old", "web")
            .with("metadata.ownerReferences", inExtensions("ReplicaSet", set)));

    cluster.run(new DisruptionModule());

    awaitNumbers(3, 0);
  }

  private static List<Owner> inExtensions(String kind, Json object) {
    Metadata owner = Metadata.of(object);
    return List.of(new Owner("extensions/v1beta1", kind, owner.name(), owner.uid(), true, true));
  }

  @Test
  void aJobsPodIsLeftOutUnlessTheFlagRestoresUpstreamsRule() {
    createWithPods(Manifest.replicaSet("web", 2), 2);
    createWithPods(
        Manifest.of(JOB, "migrate")
            .image("app:1")
            .with("spec.template.spec.restartPolicy", "Never"),
        1);
    await().until(() -> cluster.pods().ready() == 3);
    Controllers controllers = cluster.run(new DisruptionModule());
    awaitNumbers(2, 1);
    await()
        .until(() ->
            cluster.events("web").stream().anyMatch(it -> it.startsWith("UnscalablePods: A Job")));

    controllers.flag("budgets-ignore-unscalable-pods", "false").restart();

    awaitClosed("Job migrate: no scale subresource");
  }

  private void createWithPods(Manifest workload, int pods) {
    Json created = cluster.create(workload);
    Owner owner = Owner.controller(workload.type(), Metadata.of(created));
    for (int n = 0; n < pods; n++) {
      cluster.create(
          Manifest.pod(owner.name() + "-" + n, "web")
              .with("metadata.ownerReferences", List.of(owner)));
    }
  }

  private void awaitNumbers(int expected, int allowed) {
    awaitStatus(it -> it.getExpectedPods() == expected && it.getDisruptionsAllowed() == allowed);
  }

  private void awaitClosed(String cause) {
    awaitStatus(it ->
        it.getDisruptionsAllowed() == 0
            && it.getConditions(0).getReason().equals("SyncFailed")
            && it.getConditions(0).getMessage().contains(cause));
  }

  private void awaitStatus(Predicate<PodDisruptionBudgetStatus> test) {
    cluster.await(Kinds.BUDGET, "web", budget -> test.test(budget.getStatus()));
  }
}
