package dev.ballast.assembly.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ballast.api.command.CommandException;
import dev.ballast.cluster.ClusterException;
import dev.ballast.cluster.LocalCluster;
import dev.ballast.cluster.MetricsApi;
import dev.ballast.cluster.Programs;
import dev.ballast.cluster.SimulatedNodes;
import dev.ballast.cluster.TetheredProcess;
import dev.ballast.cluster.User;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Starts a local cluster and a manager, and tells the demo's stories. */
@Command(
    name = "demo",
    description = "Show Ballast at work on a throw-away local cluster. Yours is never touched.")
public final class DemoCommand implements Runnable {
  static final int NODE_GRACE_SECONDS = 6;

  @Option(
      names = "--keep",
      description = "Print the KUBECONFIG to export, and keep the cluster until Ctrl-C.")
  private boolean keep;

  private final PrintWriter out = new PrintWriter(System.out, true, UTF_8);

  @Override
  public void run() {
    out.println(
        "Starting a real etcd and kube-apiserver on loopback, three simulated nodes, and Ballast as"
            + " their only controller-manager.");
    try (var cluster = LocalCluster.start();
        var nodes = new SimulatedNodes(cluster, "node");
        var metrics = new MetricsApi(cluster);
        var manager = TetheredProcess.start(managerCommand(cluster), logOf(cluster))) {
      // Pods look old enough for the autoscaler to believe their CPU, which is at its target.
      nodes.backdate(Duration.ofMinutes(10));
      nodes.serveAll();
      nodes.heartbeats().every(Duration.ofSeconds(1));
      metrics.in(Stories.NAMESPACE).cpu("50m");
      var narrator = new Narrator(out, manager);
      new Stories(cluster.api(), narrator).tell();
      new ClusterStories(cluster.api(), narrator, nodes).tell();
      if (keep) {
        handOver(cluster);
        manager.process().onExit().join();
        manager.requireAlive("Ballast");
      }
      out.println("\nDone. `ballast demo --keep` leaves the cluster running for you to try.");
    } catch (ClusterException e) {
      throw new CommandException("the demo stopped: " + e.getMessage());
    }
  }

  /** The binary is its own class path. */
  private static List<String> managerCommand(LocalCluster cluster) {
    return List.of(
        binary(),
        "--kubeconfig=" + cluster.kubeconfig(User.CONTROLLER_MANAGER),
        "--use-service-account-credentials",
        "--drop-in",
        "--node-monitor-period=1s",
        "--node-monitor-grace-period=" + NODE_GRACE_SECONDS + "s",
        "--secure-port=0");
  }

  private static String binary() {
    return Path.of(System.getProperty("java.class.path")).toAbsolutePath().toString();
  }

  private static Path logOf(LocalCluster cluster) {
    return cluster.home().resolve("ballast.log");
  }

  private void handOver(LocalCluster cluster) {
    out.printf(
        """

        The cluster is yours until you press Ctrl-C. In another terminal:

          export KUBECONFIG=%s
          export PATH=%s:"$PATH"
          kubectl set image deployment/web app=missing:4
          %s explain deployment/web
          tail -f %s
        """,
        quoted(cluster.kubeconfig(User.ADMIN)),
        quoted(Programs.find("kubectl").resolve("..").normalize()),
        quoted(Path.of(binary())),
        quoted(logOf(cluster)));
  }

  private static String quoted(Path path) {
    String text = path.toString();
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
