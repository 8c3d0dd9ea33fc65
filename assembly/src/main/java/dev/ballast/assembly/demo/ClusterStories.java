package dev.ballast.assembly.demo;

import dev.ballast.cluster.Document;
import dev.ballast.cluster.JsonApi;
import dev.ballast.cluster.SimulatedNodes;
import java.util.List;
import java.util.function.Predicate;

/** The stories in which Ballast does what a cluster otherwise needs the stock manager for. */
record ClusterStories(JsonApi api, Narrator narrator, SimulatedNodes nodes) {
  private static final String CORE = "/api/v1/namespaces/" + Stories.NAMESPACE;
  private static final String JOBS = "/apis/batch/v1/namespaces/" + Stories.NAMESPACE + "/jobs";
  private static final String SETS =
      "/apis/apps/v1/namespaces/" + Stories.NAMESPACE + "/statefulsets";
  private static final String SLICES =
      "/apis/discovery.k8s.io/v1/namespaces/"
          + Stories.NAMESPACE
          + "/endpointslices?labelSelector=kubernetes.io/service-name%3Dweb";

  void tell() {
    service();
    lostNode();
    job();
    statefulSet();
  }

  private void service() {
    narrator.chapter("4. A Service");
    api.create(
        CORE + "/services",
        """
        {"metadata": {"name": "web"}, "spec": {"selector": {"app": "web"}, "ports": [{"port": 80}]}}
        """);
    narrator.await(
        "the Service has its endpoints", () -> readyEndpoints().size() == Stories.REPLICAS);
    narrator.say(
        "A Service in front of the Deployment has %d ready endpoints."
            .formatted(readyEndpoints().size()));
  }

  private void lostNode() {
    String node = nodes.names().getLast();
    Predicate<Document> isOnIt = endpoint -> endpoint.text("nodeName").equals(node);
    narrator.chapter("5. A lost node");
    narrator.say(
        "%s, with %d of those pods, stops its heartbeat. Its grace period is %d s here:"
            .formatted(
                node,
                readyEndpoints().stream().filter(isOnIt).count(),
                DemoCommand.NODE_GRACE_SECONDS));
    nodes.heartbeats().silence(node);
    narrator.follow(
        "the pods of " + node + " are replaced",
        () -> readyEndpoints().stream().filter(isOnIt.negate()).count() == Stories.REPLICAS,
        () ->
            "%s is %s; %d endpoints are ready"
                .formatted(node, isReady(node) ? "Ready" : "NotReady", readyEndpoints().size()));
    narrator.say("Its pods left the Service, were evicted, and were replaced on the other nodes.");
    nodes.heartbeats().resume(node);
    narrator.await(
        node + " is back",
        () -> isReady(node) && api.get("/api/v1/nodes/" + node).list("spec", "taints").isEmpty());
    narrator.say("When its heartbeat came back, its taints were lifted.");
  }

  private void job() {
    narrator.chapter("6. A Job");
    api.create(
        JOBS,
        """
        {"metadata": {"name": "report"},
         "spec": {"completions": 6, "parallelism": 3, "template": {"spec": {
           "restartPolicy": "Never",
           "containers": [{"name": "app", "image": "app:1", "command": ["true"]}]}}}}
        """);
    narrator.await("the Job is complete", () -> api.get(JOBS + "/report").meets("Complete"));
    narrator.say(
        "It is Complete: %d pods succeeded."
            .formatted(api.get(JOBS + "/report").number("status", "succeeded")));
  }

  private void statefulSet() {
    narrator.chapter("7. A StatefulSet with a claim");
    api.create(
        "/api/v1/persistentvolumes",
        """
        {"metadata": {"name": "disk"},
         "spec": {"capacity": {"storage": "1Gi"}, "accessModes": ["ReadWriteOnce"],
                  "hostPath": {"path": "/data"}}}
        """);
    api.create(
        SETS,
        """
        {"metadata": {"name": "db"},
         "spec": {
           "selector": {"matchLabels": {"app": "db"}},
           "template": {
             "metadata": {"labels": {"app": "db"}},
             "spec": {"containers": [{"name": "app", "image": "app:1"}]}},
           "volumeClaimTemplates": [{
             "metadata": {"name": "data"},
             "spec": {"accessModes": ["ReadWriteOnce"],
                      "resources": {"requests": {"storage": "1Gi"}}}}]}}
        """);
    String claim = CORE + "/persistentvolumeclaims/data-db-0";
    narrator.await(
        "db-0 is ready", () -> api.get(SETS + "/db").number("status", "readyReplicas") == 1);
    narrator.await(
        "its claim is bound", () -> api.get(claim).text("status", "phase").equals("Bound"));
    narrator.say(
        "Pod db-0 is ready, and its claim data-db-0 is bound to the volume %s."
            .formatted(api.get(claim).text("spec", "volumeName")));
  }

  private boolean isReady(String node) {
    return api.get("/api/v1/nodes/" + node).meets("Ready");
  }

  private List<Document> readyEndpoints() {
    return api.get(SLICES).list("items").stream()
        .flatMap(slice -> slice.list("endpoints").stream())
        .filter(endpoint -> endpoint.text("conditions", "ready").equals("true"))
        .toList();
  }
}
