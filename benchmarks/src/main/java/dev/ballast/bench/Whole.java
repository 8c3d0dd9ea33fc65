package dev.ballast.bench;

import dev.ballast.api.object.Kinds;
import dev.ballast.bench.report.Figure;
import dev.ballast.cluster.Waiting;
import dev.ballast.testkit.Manifest;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A cold start of every controller, on applications as Helm leaves them. */
final class Whole {
  private static final int NODES = 100;
  private static final int RELEASES = 5;
  private static final int RELEASE_BYTES = 20_000;

  private Whole() {}

  static List<Figure> measure(Subject subject, int size) throws IOException {
    try (var stage = new Stage()) {
      populate(stage, size);
      List<BooleanSupplier> probes = probes(stage);
      int earlier = stage.writes().size();
      var watch = Stopwatch.start();
      try (Running running = subject.startWhole(stage.cluster)) {
        probes.forEach(probe -> running.await("four controllers have acted", probe));
        double seconds = watch.seconds();
        Duration rest = Duration.ofSeconds(Math.min(30, 6 + size / 5));
        Waiting.pause(rest.multipliedBy(2).dividedBy(3));
        double cpu = running.cpuSeconds();
        Waiting.pause(rest);
        return List.of(
            Figure.of("Seconds until four controllers have acted", seconds),
            Figure.of("Writes, the probes' included", stage.writes().size() - earlier),
            Figure.of("CPU to start, s", cpu),
            Figure.of(
                "CPU at rest, ms a second", (running.cpuSeconds() - cpu) * 1000 / rest.toSeconds()),
            Figure.of("Settled RSS, MiB", running.residentMib()),
            Figure.of("Peak RSS, MiB", running.peakMib()));
      }
    }
  }

  private static void populate(Stage stage, int size) throws IOException {
    while (stage.nodes.names().size() < NODES) {
      stage.nodes.add(Map.of());
    }
    try (Running stock = Subject.stock().unthrottled().startWhole(stage.cluster)) {
      Stage.each(size, n -> application(n).forEach(manifest -> stage.create(n, manifest)));
      stage.awaitRollouts(stock, size, 1);
      int writes;
      do {
        writes = stage.writes().size();
        Waiting.pause(Duration.ofSeconds(2));
      } while (stage.writes().size() > writes);
    }
  }

  private static Stream<Manifest> application(int n) {
    String app = Stage.app(n);
    return Stream.concat(
        Stream.of(
            Services.of(app, 50, 1),
            Services.inFrontOf(app),
            Manifest.budget(app).with("spec.maxUnavailable", 1),
            Manifest.of(Kinds.CONFIG_MAP.type(), app).with("data.settings", "x".repeat(4_000))),
        IntStream.rangeClosed(1, RELEASES).mapToObj(version -> release(app + ".v" + version)));
  }

  /** Helm compresses a release, so its bytes are as good as random. */
  private static Manifest release(String name) {
    byte[] bytes = new byte[RELEASE_BYTES];
    new Random(name.hashCode()).nextBytes(bytes);
    return Manifest.of(Kinds.SECRET.type(), name)
        .with("type", "helm.sh/release.v1")
        .with("data.release", Base64.getEncoder().encodeToString(bytes));
  }

  /**
   * Leaves work for the ReplicaSet, Job and EndpointSlice controllers and the garbage collector.
   */
  private static List<BooleanSupplier> probes(Stage stage) {
    stage.create(
        0,
        Manifest.of(Kinds.JOB.type(), "job")
            .with("spec.template.metadata.labels.app", "job")
            .with("spec.template.spec.restartPolicy", "Never")
            .with(
                "spec.template.spec.containers", List.of(Map.of("name", "app", "image", "app:1"))));
    stage.create(0, Services.inFrontOf("service"));
    var gone =
        Map.of(
            "apiVersion",
            "v1",
            "kind",
            "ConfigMap",
            "name",
            "gone",
            "uid",
            new UUID(0, 1).toString());
    stage.create(
        0,
        Manifest.of(Kinds.CONFIG_MAP.type(), "garbage")
            .with("metadata.labels.app", "garbage")
            .with("metadata.ownerReferences", List.of(gone)));
    return List.of(
        stage.probe("set"),
        () -> stage.has(Kinds.POD.type(), "app", "job"),
        () -> stage.has(Kinds.ENDPOINT_SLICE.type(), "kubernetes.io/service-name", "service"),
        () -> !stage.has(Kinds.CONFIG_MAP.type(), "app", "garbage"));
  }
}
