package dev.ballast.bench;

import dev.ballast.api.object.Kinds;
import dev.ballast.bench.report.Figure;
import dev.ballast.cluster.Mirror;
import dev.ballast.cluster.Waiting;
import dev.ballast.testkit.Manifest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;

/** Claims bind to volumes that wait for them, and then lie at rest. */
final class Bindings {
  private static final String STORAGE =
      "--controllers=persistentvolume-binder,attachdetach,persistentvolume-expander,pv-protection,pvc-protection,"
          + "volumeattributesclass-protection-controller,ephemeral-volume,resourceclaim-controller";
  private static final String VOLUMES = "/api/v1/persistentvolumes";
  private static final List<String> ONCE = List.of("ReadWriteOnce");

  /** Two of the stock manager's sweeps. */
  private static final int MOST_SECONDS_AT_REST = 30;

  private Bindings() {}

  static List<Figure> binding(Subject subject, int size) throws IOException {
    try (var stage = new Stage();
        Running running = subject.start(stage.cluster, STORAGE)) {
      offerVolumes(stage, running, size);
      int earlier = stage.writes().size();
      double cpu = running.cpuSeconds();
      var watch = Stopwatch.start();
      bindClaims(stage, running, size);
      double seconds = watch.seconds();
      Waiting.pause(Duration.ofSeconds(1));
      return List.of(
          Figure.of("Seconds", seconds),
          Figure.of("Writes", stage.writes().size() - earlier),
          Figure.of("Manager CPU, s", running.cpuSeconds() - cpu));
    }
  }

  static List<Figure> atRest(Subject subject, int size) throws IOException {
    try (var stage = new Stage();
        Running running = subject.start(stage.cluster, STORAGE)) {
      offerVolumes(stage, running, size);
      bindClaims(stage, running, size);
      Waiting.pause(Duration.ofSeconds(Math.min(5, 1 + size / 100)));
      int earlier = stage.writes().size();
      double cpu = running.cpuSeconds();
      Waiting.pause(Duration.ofSeconds(Math.min(MOST_SECONDS_AT_REST, 1 + size / 10)));
      return List.of(
          Figure.of("Writes", stage.writes().size() - earlier),
          Figure.of("Manager CPU, s", running.cpuSeconds() - cpu),
          Figure.of("Settled RSS, MiB", running.residentMib()));
    }
  }

  private static void offerVolumes(Stage stage, Running running, int size) {
    createAll(
        stage,
        running,
        size,
        VOLUMES,
        "Available",
        n -> stage.api.create(VOLUMES, volume(n).json().toString()));
  }

  private static void bindClaims(Stage stage, Running running, int size) {
    createAll(
        stage,
        running,
        size,
        "/api/v1/persistentvolumeclaims",
        "Bound",
        n -> stage.create(n, claim(n)));
  }

  private static void createAll(
      Stage stage, Running running, int size, String path, String phase, IntConsumer create) {
    Set<String> reached = ConcurrentHashMap.newKeySet();
    Mirror.Listener note =
        (object, _) -> {
          if (object.text("status", "phase").equals(phase)) {
            reached.add(object.name());
          }
        };
    try (Mirror _ = stage.api.mirror(path, note)) {
      Stage.each(size, create);
      running.await(size + " are " + phase, () -> reached.size() == size);
    }
  }

  private static Manifest volume(int n) {
    return Manifest.of(Kinds.VOLUME.type(), "disk-" + n)
        .with("spec.capacity.storage", "1Gi")
        .with("spec.accessModes", ONCE)
        .with("spec.csi", Map.of("driver", "disk.example.com", "volumeHandle", "disk-" + n));
  }

  private static Manifest claim(int n) {
    return Manifest.of(Kinds.CLAIM.type(), Stage.app(n))
        .with("spec.resources.requests.storage", "1Gi")
        .with("spec.accessModes", ONCE);
  }
}
