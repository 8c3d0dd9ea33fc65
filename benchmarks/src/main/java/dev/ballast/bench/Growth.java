package dev.ballast.bench;

import dev.ballast.bench.report.Figure;
import dev.ballast.cluster.Waiting;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The real binary, held to 256 MiB of heap, on a synthetic cluster of any size. */
final class Growth {
  private static final int CHANGES = 2_000;

  /** The same number of Deployments changes at every size, so that equally many changes fold. */
  private static final int CHANGING_APPS = 40;

  private static final Pattern HISTOGRAM_TOTAL = Pattern.compile("Total\\s+\\d+\\s+(\\d+)");

  private Growth() {}

  static List<Figure> spread(Subject subject, int pods) throws IOException {
    return measure(subject, pods, 10);
  }

  static List<Figure> together(Subject subject, int pods) throws IOException {
    return measure(subject, pods, Integer.MAX_VALUE);
  }

  private static List<Figure> measure(Subject subject, int pods, int appsPerNamespace)
      throws IOException {
    int apps = Math.ceilDiv(pods, Specimen.REPLICAS);
    var limited =
        new Subject(
            subject.name(),
            Stream.concat(
                    Stream.of("env", "BALLAST_JAVA_OPTS=-Xmx256m"), subject.command().stream())
                .toList());
    try (var stage = new Stage();
        var server =
            new SyntheticServer(
                stage.cluster, Specimen.capture(stage, subject), apps, appsPerNamespace);
        Running running =
            limited.start(
                stage.cluster,
                "--kubeconfig=" + server.kubeconfig(),
                "--controllers=" + Subject.WORKLOAD_CONTROLLERS + ",garbagecollector")) {
      running.await("every pod is listed", server::isWatched);
      double startCpu = running.cpuOnceIdle();
      churn(server, apps);
      double before = running.cpuOnceIdle();
      churn(server, apps);
      double changeCpu = running.cpuOnceIdle() - before;
      return List.of(
          Figure.of("CPU to start and reconcile everything, s", startCpu),
          Figure.of("CPU for one pod change, µs", changeCpu * 1e6 / CHANGES),
          Figure.of("Peak RSS, MiB", running.peakMib()),
          Figure.of("Live heap, MiB", liveHeapMib(running)),
          Figure.of("Writes, which should be none", server.writes()));
    }
  }

  private static void churn(SyntheticServer server, int apps) throws IOException {
    int changing = Math.min(apps, CHANGING_APPS);
    for (int n = 0; n < CHANGES; n++) {
      server.change(n % changing * Specimen.REPLICAS + n / changing % Specimen.REPLICAS);
      Waiting.pause(Duration.ofMillis(1));
    }
  }

  /** A class histogram is taken after a full collection. */
  private static double liveHeapMib(Running running) throws IOException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process process =
        new ProcessBuilder(jcmd, String.valueOf(running.pid()), "GC.class_histogram")
            .redirectErrorStream(true)
            .start();
    String histogram = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    var total = HISTOGRAM_TOTAL.matcher(histogram);
    if (!total.find()) {
      throw new IOException("jcmd gave no histogram: " + histogram);
    }
    return Long.parseLong(total.group(1)) / (double) (1 << 20);
  }
}
