package dev.ballast.bench;

import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import dev.ballast.bench.report.Figure;
import dev.ballast.cluster.Document;
import dev.ballast.testkit.Manifest;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Looks for leaks. Every controller runs, while namespaces full of workloads and nodes come, change
 * and go, each under a new name. At intervals the cluster is left to empty, and the heap is counted
 * after a full collection.
 */
final class Churn {
  private static final int READINGS = 6;
  private static final int REPLICAS = 3;

  private final Stage stage;
  private final Running running;
  private int cycles;

  private Churn(Stage stage, Running running) {
    this.stage = stage;
    this.running = running;
  }

  static List<Figure> measure(Subject subject, int minutes) throws IOException {
    try (var stage = new Stage();
        Running running =
            subject.start(
                stage.cluster,
                "--controllers=*",
                "--allocate-node-cidrs=true",
                "--cluster-cidr=10.244.0.0/16")) {
      stage.nodes.heartbeats().every(Duration.ofSeconds(10));
      return new Churn(stage, running).run(minutes);
    }
  }

  private List<Figure> run(int minutes) throws IOException {
    var watch = Stopwatch.start();
    List<Figure> figures = new ArrayList<>();
    for (int reading = 1; reading <= READINGS; reading++) {
      do {
        cycle("churn-" + cycles++);
      } while (watch.seconds() < 60.0 * minutes * reading / READINGS);
      running.await(
          "the namespaces are gone",
          () ->
              stage.api.get("/api/v1/namespaces").list("items").stream()
                  .noneMatch(Document::isTerminating));
      figures.add(
          Figure.of(
              "Live heap at %d/%d of the time, MiB".formatted(reading, READINGS),
              running.liveHeapMib()));
      Progress.say("  %d namespaces so far: %s MiB", cycles, figures.getLast().text());
    }
    figures.add(Figure.of("Namespaces made and deleted", cycles));
    figures.add(Figure.of("Peak RSS, MiB", running.peakMib()));
    return figures;
  }

  private void cycle(String name) {
    stage.cluster.createNamespace(name);
    stage.api.create("/api/v1/nodes", Map.of("metadata", Map.of("name", name)));
    List<Manifest> workloads = workloads("app:1");
    Stream.concat(workloads.stream(), others())
        .forEach(it -> stage.api.create(Stage.collection(it.type(), name), it.json().toString()));
    awaitPods(name, "app:1");
    for (Manifest next : workloads("app:2")) {
      String path =
          Stage.collection(next.type(), name) + "/" + next.json().at("metadata", "name").text();
      stage.api.patch(path, next.json().toString());
    }
    awaitPods(name, "app:2");
    stage.api.delete("/api/v1/nodes/" + name);
    stage.api.delete("/api/v1/namespaces/" + name);
  }

  private static List<Manifest> workloads(String image) {
    var storage =
        Map.of(
            "accessModes",
            List.of("ReadWriteOnce"),
            "resources",
            Map.of("requests", Map.of("storage", "1Gi")));
    return Stream.of(
            Manifest.deployment("web", REPLICAS),
            Manifest.workload(Kinds.STATEFUL_SET.type(), "db", REPLICAS)
                .with(
                    "spec.volumeClaimTemplates",
                    List.of(Map.of("metadata", Map.of("name", "data"), "spec", storage))),
            Manifest.workload(Kinds.DAEMON_SET.type(), "agent", 0)
                .with("spec.replicas", null)
                .with(
                    "spec.template.spec.nodeSelector",
                    Map.of("ballast.dev/simulated-pool", "node")))
        .map(it -> it.image(image))
        .toList();
  }

  private static Stream<Manifest> others() {
    var job =
        Manifest.of(Kinds.JOB.type(), "work")
            .with("spec.completions", REPLICAS)
            .with("spec.template.spec.restartPolicy", "Never")
            .with(
                "spec.template.spec.containers",
                List.of(Map.of("name", "app", "image", "work", "command", List.of("true"))));
    return Stream.of(
        job,
        Manifest.of(Kinds.CRON_JOB.type(), "nightly")
            .with("spec.schedule", "@daily")
            .with("spec.jobTemplate.spec", job.json().at("spec")),
        Services.inFrontOf("web"),
        Manifest.budget("web").with("spec.maxUnavailable", 1),
        Manifest.autoscaler("web", REPLICAS, REPLICAS),
        Manifest.of(new ResourceType("", "v1", "ResourceQuota", "resourcequotas", true), "team")
            .with("spec.hard.secrets", "9"));
  }

  private void awaitPods(String namespace, String image) {
    running.await(
        "the pods of " + namespace + " run " + image,
        () ->
            stage.api.get(Stage.collection(Kinds.POD.type(), namespace)).list("items").stream()
                    .filter(pod ->
                        pod.meets("Ready")
                            && pod.list("spec", "containers")
                                .getFirst()
                                .text("image")
                                .equals(image))
                    .count()
                >= 2 * REPLICAS + stage.nodes.names().size());
  }
}
