package dev.ballast.bench;

import dev.ballast.bench.report.Figure;
import dev.ballast.cluster.Waiting;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * The real binary with every controller, in 512 MiB of heap, on a synthetic cluster of any size.
 */
final class Growth {
  private static final int CHANGES = 400;
  private static final int LONG_RUN_ROUNDS = 15;
  private static final int APPS_A_NAMESPACE = 30;

  /** The same number of Deployments changes at every size, so that equally many changes fold. */
  private static final int CHANGING_APPS = 100;

  private Growth() {}

  static List<Figure> spread(Subject subject, int pods) throws IOException {
    return measure(subject, pods, APPS_A_NAMESPACE, 1);
  }

  /** Changes go on until the JVM has compiled what it will, and the last are measured. */
  static List<Figure> longRun(Subject subject, int pods) throws IOException {
    return measure(subject, pods, APPS_A_NAMESPACE, LONG_RUN_ROUNDS);
  }

  static List<Figure> together(Subject subject, int pods) throws IOException {
    return measure(subject, pods, Integer.MAX_VALUE, 1);
  }

  private static List<Figure> measure(
      Subject subject, int pods, int appsPerNamespace, int warmUpRounds) throws IOException {
    int apps = Math.ceilDiv(pods, Specimen.REPLICAS);
    try (var stage = new Stage();
        var server =
            new SyntheticServer(
                stage.cluster, Specimen.capture(stage, subject), apps, appsPerNamespace);
        Running running =
            subject
                .withJavaOptions("-Xmx512m")
                .startWhole(stage.cluster, "--kubeconfig=" + server.kubeconfig())) {
      running.await("every pod is listed", server::isWatched);
      double startCpu = running.cpuOnceIdle();
      int startWrites = server.writes();
      for (int round = 0; round < warmUpRounds; round++) {
        churn(server, apps);
      }
      double before = running.cpuOnceIdle();
      int writesBefore = server.writes();
      churn(server, apps);
      double changeCpu = running.cpuOnceIdle() - before;
      return List.of(
          Figure.of("CPU to start and reconcile everything, s", startCpu),
          Figure.of("Writes at the start, which should be none", startWrites),
          Figure.of("CPU for one pod's change, ms", changeCpu * 1e3 / CHANGES),
          Figure.of(
              "Writes for one pod's change", (server.writes() - writesBefore) / (double) CHANGES),
          Figure.of("Peak RSS, MiB", running.peakMib()),
          Figure.of("Live heap, MiB", running.liveHeapMib()));
    }
  }

  /** Each app in turn loses a pod's readiness, and on its next turn gets it back. */
  private static void churn(SyntheticServer server, int apps) throws IOException {
    int changing = Math.min(apps, CHANGING_APPS);
    for (int n = 0; n < CHANGES; n++) {
      server.setReady(n % changing, n / changing % 2 == 1);
      Waiting.pause(Duration.ofMillis(20));
    }
  }
}
