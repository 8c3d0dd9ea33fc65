package dev.ballast.bench;

import dev.ballast.api.object.Kinds;
import dev.ballast.bench.report.Figure;
import dev.ballast.cluster.LocalCluster;
import dev.ballast.cluster.Programs;
import dev.ballast.cluster.User;
import dev.ballast.cluster.Waiting;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.Stream;

/** The triage of a full cluster, beside the kubectl command that an operator would use instead. */
final class Explains {
  private static final int PODS_IN_A_DEPLOYMENT = 50;

  private Explains() {}

  static List<Figure> measure(Subject ballast, int pods) throws IOException {
    try (var cluster = LocalCluster.start()) {
      populate(cluster, Math.ceilDiv(pods, PODS_IN_A_DEPLOYMENT));
      String kubeconfig = "--kubeconfig=" + cluster.kubeconfig(User.ADMIN);
      var figures =
          new ArrayList<>(
              run(
                  "ballast explain -A",
                  Path.of(ballast.command().getFirst()),
                  "explain",
                  "-A",
                  kubeconfig));
      figures.addAll(
          run(
              "kubectl get pods -A -o json",
              Programs.find("kubectl"),
              "get",
              "pods",
              "-A",
              "-o",
              "json",
              kubeconfig));
      return figures;
    }
  }

  /** With no nodes every pod stays Pending, so each one has to be diagnosed. */
  private static void populate(LocalCluster cluster, int deployments) {
    Stage.each(Stage.NAMESPACES, n -> cluster.createNamespace(Stage.namespace(n)));
    try (Running stock = Subject.stock().unthrottled().start(cluster)) {
      for (int n = 0; n < deployments; n++) {
        cluster
            .api()
            .create(
                Stage.collection(Kinds.DEPLOYMENT.type(), Stage.namespace(n)),
                Services.of(Stage.app(n), PODS_IN_A_DEPLOYMENT, 1).json().toString());
      }
      stock.await(
          "every pod exists",
          () -> {
            Waiting.pause(Duration.ofSeconds(3));
            return cluster.api().get("/apis/apps/v1/deployments").list("items").stream()
                .allMatch(it -> it.number("status", "replicas") == PODS_IN_A_DEPLOYMENT);
          });
    }
  }

  private static List<Figure> run(String name, Path program, String... arguments)
      throws IOException {
    var command = Stream.concat(Stream.of(program.toString()), Stream.of(arguments)).toList();
    var watch = Stopwatch.start();
    Process process =
        new ProcessBuilder(command)
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.INHERIT)
            .start();
    double peak = 0;
    while (process.isAlive()) {
      try {
        peak = Running.memoryMib(process.pid(), "VmHWM:");
      } catch (IOException | NoSuchElementException _) {
        // It has just ended, so the last reading stands.
      }
      Waiting.pause(Duration.ofMillis(20));
    }
    if (process.exitValue() != 0) {
      throw new IOException(name + " ended with status " + process.exitValue());
    }
    return List.of(
        Figure.of(name + ", seconds", watch.seconds()), Figure.of(name + ", peak RSS, MiB", peak));
  }
}
