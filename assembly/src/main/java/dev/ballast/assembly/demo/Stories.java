package dev.ballast.assembly.demo;

import dev.ballast.cluster.ClusterException;
import dev.ballast.cluster.Document;
import dev.ballast.cluster.JsonApi;
import dev.ballast.cluster.PodLedger;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the demo does to its cluster. Every figure that it prints is read from the API server. */
record Stories(JsonApi api, Narrator narrator) {
  static final String NAMESPACE = "default";
  static final int REPLICAS = 25;
  private static final int SURGE = 5;
  private static final int IN_CHART = 10;
  private static final String WEB = deployments(NAMESPACE) + "/web";

  void tell() {
    try (var pods = new PodLedger(api, NAMESPACE, "app=web")) {
      rollout(pods);
      chartAgainstAutoscaler(pods);
    }
    housekeeping();
  }

  private void rollout(PodLedger pods) {
    narrator.chapter("1. A rollout");
    narrator.say(
        "A Deployment of %d pods, each of which takes a second to get ready:".formatted(REPLICAS));
    awaitServiceAccount(NAMESPACE);
    api.create(deployments(NAMESPACE), manifest(REPLICAS, "slow:1"));
    followRollout(pods, "slow:1");

    narrator.say("A new image, with maxSurge %d and maxUnavailable 0:".formatted(SURGE));
    pods.reset();
    api.patch(WEB, manifest(REPLICAS, "slow:2"));
    followRollout(pods, "slow:2");
    reportBounds(pods);
  }

  private void chartAgainstAutoscaler(PodLedger pods) {
    narrator.chapter("2. A Helm chart fights the autoscaler");
    narrator.say(
        "An autoscaler keeps %d pods, but the chart still says replicas: %d."
            .formatted(REPLICAS, IN_CHART));
    String autoscalers =
        "/apis/autoscaling/v2/namespaces/" + NAMESPACE + "/horizontalpodautoscalers";
    api.create(autoscalers, autoscaler());
    narrator.await(
        "the autoscaler is active", () -> api.get(autoscalers + "/web").meets("ScalingActive"));

    narrator.say(
        "kube-controller-manager would delete %d healthy pods at each release."
            .formatted(REPLICAS - IN_CHART));
    narrator.say("The patch that `helm upgrade` sends, with that count and a new image:");
    pods.reset();
    api.patch(WEB + "?fieldManager=helm", manifest(IN_CHART, "slow:3"));
    followRollout(pods, "slow:3");
    reportBounds(pods);
    narrator.await("a warning explains it", () -> overriddenWarning().isPresent());
    narrator.say("Warning ReplicasOverridden: %s".formatted(overriddenWarning().orElseThrow()));
  }

  private void housekeeping() {
    narrator.chapter("3. Housekeeping");
    api.create("/api/v1/namespaces", Map.of("metadata", Map.of("name", "scratch")));
    awaitServiceAccount("scratch");
    narrator.say("A new namespace got its default service account.");
    try (var pods = new PodLedger(api, "scratch", "")) {
      api.create(deployments("scratch"), manifest(3, "app:1"));
      narrator.await("the pods in scratch are ready", () -> pods.ready() == 3);
      api.delete(deployments("scratch") + "/web");
      narrator.await("the pods in scratch are collected", () -> pods.alive() == 0);
      narrator.say("Deleting a Deployment there removed its %d pods.".formatted(pods.deleted()));
    }
    api.delete("/api/v1/namespaces/scratch");
    narrator.await("the namespace is gone", () -> named("/api/v1/namespaces", "scratch").isEmpty());
    narrator.say("Deleting the namespace emptied and removed it.");
  }

  private void followRollout(PodLedger pods, String image) {
    narrator.follow(
        image + " has rolled out",
        () -> pods.census(image).isComplete(REPLICAS) && isComplete(api.get(WEB)),
        () -> progress(pods.census(image)));
  }

  private static boolean isComplete(Document web) {
    return web.number("status", "observedGeneration") == web.number("metadata", "generation")
        && web.number("spec", "replicas") == REPLICAS
        && web.number("status", "updatedReplicas") == REPLICAS
        && web.number("status", "availableReplicas") == REPLICAS;
  }

  private String progress(PodLedger.Census now) {
    String bar = "#".repeat(now.fresh()) + "+".repeat(now.starting()) + "-".repeat(now.old());
    int replicas = api.get(WEB).number("spec", "replicas");
    return "[%-30s] %2d new, %2d starting, %2d old; replicas: %d"
        .formatted(bar, now.fresh(), now.starting(), now.old(), replicas);
  }

  private void reportBounds(PodLedger pods) {
    int least = pods.leastReady();
    int most = pods.mostAlive();
    if (least < REPLICAS || most > REPLICAS + SURGE) {
      throw new ClusterException(
          "the rollout broke its bounds: %d pods ready at least, %d at most"
              .formatted(least, most));
    }
    narrator.say(
        "Never fewer than %d pods were ready, and never more than %d ran.".formatted(least, most));
  }

  private Optional<String> overriddenWarning() {
    String events = "/api/v1/namespaces/" + NAMESPACE + "/events";
    return api.get(events + "?fieldSelector=reason%3DReplicasOverridden").list("items").stream()
        .map(event -> event.text("message"))
        .findFirst();
  }

  private void awaitServiceAccount(String namespace) {
    narrator.await(
        namespace + " has its service account",
        () -> !named("/api/v1/namespaces/" + namespace + "/serviceaccounts", "default").isEmpty());
  }

  private List<Document> named(String collection, String name) {
    return api.get(collection + "?fieldSelector=metadata.name%3D" + name).list("items");
  }

  private static String deployments(String namespace) {
    return "/apis/apps/v1/namespaces/" + namespace + "/deployments";
  }

  private static String manifest(int replicas, String image) {
    return """
    {"metadata": {"name": "web"},
     "spec": {
       "replicas": %d,
       "selector": {"matchLabels": {"app": "web"}},
       "strategy": {"rollingUpdate": {"maxSurge": %d, "maxUnavailable": 0}},
       "template": {
         "metadata": {"labels": {"app": "web"}},
         "spec": {
           "tolerations": [{"key": "node.kubernetes.io/unreachable", "operator": "Exists",
                            "effect": "NoExecute", "tolerationSeconds": 1}],
           "containers": [
             {"name": "app", "image": "%s", "resources": {"requests": {"cpu": "100m"}}}]}}}}
    """
        .formatted(replicas, SURGE, image);
  }

  private static String autoscaler() {
    return """
    {"metadata": {"name": "web"},
     "spec": {
       "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"},
       "minReplicas": %d,
       "maxReplicas": 200,
       "metrics": [{"type": "Resource", "resource": {
         "name": "cpu", "target": {"type": "Utilization", "averageUtilization": 50}}}]}}
    """
        .formatted(REPLICAS);
  }
}
