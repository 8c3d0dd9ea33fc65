package dev.ballast.bench;

import dev.ballast.api.object.Kinds;
import dev.ballast.bench.report.Figure;
import dev.ballast.cluster.Document;
import dev.ballast.cluster.Mirror;
import dev.ballast.cluster.Waiting;
import dev.ballast.testkit.Manifest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Many Jobs of one pod, beside an Indexed Job of as many pods that runs a fifth at a time. Each pod
 * runs for a second. The first wave, a fifth as large, warms up, and the second is measured.
 */
final class Jobs {
  private static final Duration RUN = Duration.ofSeconds(1);

  /** Lets late writes arrive, so that they count for the wave that caused them. */
  private static final Duration SETTLING = Duration.ofSeconds(4);

  private final Stage stage;
  private final Set<String> complete = ConcurrentHashMap.newKeySet();
  private final Set<String> created = ConcurrentHashMap.newKeySet();
  private final Set<String> started = ConcurrentHashMap.newKeySet();

  private Jobs(Stage stage) {
    this.stage = stage;
  }

  static List<Figure> measure(Subject subject, int size) throws IOException {
    try (var stage = new Stage()) {
      var jobs = new Jobs(stage);
      try (Mirror _ = stage.api.mirror("/api/v1/pods", (pod, _) -> jobs.podChanged(pod));
          Mirror _ = stage.api.mirror("/apis/batch/v1/jobs", (job, _) -> jobs.jobChanged(job));
          Running running = subject.start(stage.cluster, "--controllers=job")) {
        jobs.wave(running, "warm", Math.ceilDiv(size, 5));
        return jobs.measuredWave(running, size);
      }
    }
  }

  private List<Figure> measuredWave(Running running, int size) throws IOException {
    int earlierWrites = stage.writes().size();
    int earlierPods = created.size();
    double cpu = running.cpuSeconds();
    double planeCpu = Stage.controlPlaneCpuSeconds();
    double seconds = wave(running, "work", size);
    long statuses =
        stage.writes().stream().skip(earlierWrites).filter("update jobs"::equals).count();
    return List.of(
        Figure.of("Seconds", seconds),
        Figure.of("Job status writes", (double) statuses),
        Figure.of("Extra pods", created.size() - earlierPods - 2.0 * size),
        Figure.of("Manager CPU, s", running.cpuSeconds() - cpu),
        Figure.of("Control plane CPU, s", Stage.controlPlaneCpuSeconds() - planeCpu),
        Figure.of("Peak RSS, MiB", running.peakMib()));
  }

  private double wave(Running running, String name, int size) {
    complete.clear();
    var watch = Stopwatch.start();
    stage.create(
        0,
        job(name)
            .with("spec.completionMode", "Indexed")
            .with("spec.completions", size)
            .with("spec.parallelism", Math.ceilDiv(size, 5)));
    Stage.each(size, n -> stage.create(n, job(name + "-" + n)));
    running.await(size + 1 + " Jobs are complete", () -> complete.size() > size);
    double seconds = watch.seconds();
    Waiting.pause(SETTLING);
    return seconds;
  }

  private static Manifest job(String name) {
    return Manifest.of(Kinds.JOB.type(), name)
        .with("spec.template", Services.of(name, 1, 1).json().at("spec", "template"))
        .with("spec.template.spec.restartPolicy", "Never");
  }

  private void jobChanged(Document job) {
    if (job.meets("Complete")) {
      complete.add(job.uid());
    }
  }

  private void podChanged(Document pod) {
    created.add(pod.uid());
    if (pod.meets("Ready") && started.add(pod.uid())) {
      Thread.startVirtualThread(() -> {
        Waiting.pause(RUN);
        String status =
            Stage.collection(Kinds.POD.type(), pod.namespace()) + "/" + pod.name() + "/status";
        stage.api.patch(status, Map.of("status", Map.of("phase", "Succeeded")));
      });
    }
  }
}
