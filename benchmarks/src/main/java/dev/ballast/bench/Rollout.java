package dev.ballast.bench;

import dev.ballast.bench.report.Figure;
import dev.ballast.cluster.Waiting;
import dev.ballast.testkit.Manifest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Every Deployment changes image at once. The first wave warms up, and the second is measured. */
final class Rollout {
  private static final int REPLICAS = 10;

  /** Lets deferred writes arrive, so that they count for the wave that caused them. */
  private static final Duration SETTLING = Duration.ofSeconds(3);

  private Rollout() {}

  static List<Figure> instant(Subject subject, int size) throws IOException {
    return measure(subject, size, Duration.ZERO);
  }

  static List<Figure> slow(Subject subject, int size) throws IOException {
    return measure(subject, size, Duration.ofSeconds(10));
  }

  private static List<Figure> measure(Subject subject, int size, Duration startUp)
      throws IOException {
    try (var stage = new Stage();
        Running running = subject.start(stage.cluster)) {
      Stage.each(
          size, n -> stage.create(n, Manifest.budget(Stage.app(n)).with("spec.maxUnavailable", 1)));
      Stage.each(size, n -> stage.create(n, Services.of(Stage.app(n), REPLICAS, 1)));
      stage.awaitRollouts(running, size, 1);
      wave(stage, running, size, 2);

      stage.nodes.delayStart(startUp);
      int earlier = stage.writes().size();
      double cpu = running.cpuSeconds();
      double planeCpu = Stage.controlPlaneCpuSeconds();
      double seconds = wave(stage, running, size, 3);
      List<String> writes = stage.writes().stream().skip(earlier).toList();
      long others =
          writes.stream()
              .filter(it -> !it.equals("create pods") && !it.equals("delete pods"))
              .count();
      return List.of(
          Figure.of("Seconds", seconds),
          Figure.of("Writes other than pod creates and deletes", (double) others),
          Figure.of("Manager CPU, s", running.cpuSeconds() - cpu),
          Figure.of("Control plane CPU, s", Stage.controlPlaneCpuSeconds() - planeCpu),
          Figure.of("Peak RSS, MiB", running.peakMib()));
    }
  }

  private static double wave(Stage stage, Running running, int size, int version) {
    var watch = Stopwatch.start();
    Stage.each(
        size,
        n ->
            stage.api.patch(
                Stage.deployment(n),
                Services.of(Stage.app(n), REPLICAS, version).json().toString()));
    stage.awaitRollouts(running, size, version);
    double seconds = watch.seconds();
    Waiting.pause(SETTLING);
    return seconds;
  }
}
