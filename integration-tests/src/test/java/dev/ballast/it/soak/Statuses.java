package dev.ballast.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.cluster.Document;
import dev.ballast.testkit.TestCluster;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Compares every status in a settled namespace with the pods, as the API server has them now. */
final class Statuses {
  private final TestCluster cluster;
  private final List<Document> pods;

  Statuses(TestCluster cluster) {
    this.cluster = cluster;
    pods =
        list("/api/v1", "pods").stream()
            .filter(pod -> !pod.isTerminating() && !pod.text("status", "phase").equals("Failed"))
            .toList();
  }

  void check() {
    List<Document> sets = list("/apis/apps/v1", "replicasets");
    Stream.concat(sets.stream(), list("/api/v1", "replicationcontrollers").stream())
        .forEach(set -> checkCounts(set, pod -> isOwner(set, pod)));
    for (Document deployment : list("/apis/apps/v1", "deployments")) {
      checkRollout(deployment);
      assertThat(
              sets.stream()
                  .filter(set -> isOwner(deployment, set) && !isStocks(set))
                  .map(Statuses::imageOf))
          .as("the images of the ReplicaSets of %s", deployment.name())
          .doesNotHaveDuplicates();
    }
    list("/apis/apps.openshift.io/v1", "deploymentconfigs").forEach(this::checkRollout);
    list("/apis/policy/v1", "poddisruptionbudgets").forEach(this::checkBudget);
  }

  /** For a failure's story: what each ReplicaSet is told, says and has. */
  List<String> describeSets() {
    return list("/apis/apps/v1", "replicasets").stream()
        .map(set ->
            "%s %s: %d wanted, %d said to be available, %d ready"
                .formatted(
                    set.text("metadata", "labels", "app"),
                    imageOf(set),
                    set.number("spec", "replicas"),
                    set.number("status", "availableReplicas"),
                    ready(set)))
        .toList();
  }

  /** The ready pods that a Deployment keeps if its ReplicaSets get the sizes that they have now. */
  int readyAndWanted(String deployment) {
    return list("/apis/apps/v1", "replicasets").stream()
        .filter(set -> set.text("metadata", "labels", "app").equals(deployment))
        .mapToInt(set -> Math.min(set.number("spec", "replicas"), ready(set)))
        .sum();
  }

  /**
   * The pods that a Deployment has, or gets if its ReplicaSets get the sizes that they have now.
   */
  int aliveOrWanted(String deployment) {
    return list("/apis/apps/v1", "replicasets").stream()
        .filter(set -> set.text("metadata", "labels", "app").equals(deployment))
        .mapToInt(
            set -> Math.max(set.number("spec", "replicas"), (int) count(pod -> isOwner(set, pod))))
        .sum();
  }

  /** The stock manager makes a second ReplicaSet for a template that a webhook has changed. */
  private static boolean isStocks(Document set) {
    return set.list("metadata", "managedFields").stream()
        .anyMatch(it ->
            it.text("manager").equals("kube-controller-manager")
                && it.has("fieldsV1", "f:spec", "f:selector"));
  }

  private int ready(Document set) {
    return (int) count(pod -> isOwner(set, pod) && pod.meets("Ready"));
  }

  private void checkRollout(Document workload) {
    checkCounts(workload, labelledFor(workload));
    expect(workload, "updatedReplicas", count(labelledFor(workload)));
    expect(workload, "unavailableReplicas", 0);
    assertThat(workload.list("status", "conditions"))
        .as("the conditions of %s", workload.name())
        .allMatch(condition -> condition.text("status").equals("True"))
        .anyMatch(condition -> condition.text("reason").matches("New\\w+Available"));
  }

  private void checkCounts(Document workload, Predicate<Document> its) {
    long ready = count(its.and(pod -> pod.meets("Ready")));
    expect(workload, "observedGeneration", workload.number("metadata", "generation"));
    expect(workload, "replicas", count(its));
    expect(workload, "replicas", workload.number("spec", "replicas"));
    expect(workload, "readyReplicas", ready);
    expect(workload, "availableReplicas", ready);
    assertThat(workload.meets("ReplicaFailure"))
        .as("ReplicaFailure of %s", workload.name())
        .isFalse();
  }

  private void checkBudget(Document budget) {
    long healthy = count(labelledFor(budget).and(pod -> pod.meets("Ready")));
    int spare = budget.number("spec", "maxUnavailable");
    expect(budget, "expectedPods", healthy);
    expect(budget, "currentHealthy", healthy);
    expect(budget, "disruptionsAllowed", spare);
    assertThat(budget.has("status", "disruptedPods"))
        .as("disruptedPods of %s", budget.name())
        .isFalse();
  }

  private static void expect(Document object, String field, long value) {
    assertThat((long) object.number("status", field))
        .as("status.%s of %s, in %s", field, object.name(), object.at("status"))
        .isEqualTo(value);
  }

  private long count(Predicate<Document> test) {
    return pods.stream().filter(test).count();
  }

  private static Predicate<Document> labelledFor(Document object) {
    return pod -> pod.text("metadata", "labels", "app").equals(object.name());
  }

  /** A hook pod belongs to a ReplicationController too, but is none of its replicas. */
  private static boolean isOwner(Document owner, Document object) {
    return object.has("metadata", "labels", "app")
        && object.list("metadata", "ownerReferences").stream()
            .anyMatch(reference -> reference.text("uid").equals(owner.uid()));
  }

  private static String imageOf(Document set) {
    return set.list("spec", "template", "spec", "containers").getFirst().text("image");
  }

  private List<Document> list(String api, String resource) {
    return cluster
        .local()
        .api()
        .get(api + "/namespaces/" + cluster.namespace() + "/" + resource)
        .list("items");
  }
}
