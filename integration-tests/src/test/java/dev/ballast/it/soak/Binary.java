package dev.ballast.it.soak;

import dev.ballast.cluster.TetheredProcess;
import dev.ballast.cluster.User;
import dev.ballast.testkit.TestCluster;
import java.nio.file.Path;
import java.util.List;

/** The process under test, behind the test's network and with production's identities. */
final class Binary {
  private final List<String> command;
  private final Path log;
  private TetheredProcess process;

  Binary(TestCluster cluster, Path log) {
    this.log = log;
    command =
        List.of(
            System.getProperty("ballast.binary"),
            "--kubeconfig=" + cluster.network().kubeconfig(User.CONTROLLER_MANAGER),
            "--use-service-account-credentials",
            "--watch-namespaces=" + cluster.namespace(),
            "--controllers=deployment,replicaset,replicationcontroller,disruption,deploymentconfig"
                + ",garbagecollector",
            // Each successor would spend most of a run waiting for the dead leader's Lease.
            "--leader-elect=false",
            "--secure-port=0");
    cluster.afterwards(this::kill);
  }

  void start() {
    process = TetheredProcess.start(command, log);
  }

  void kill() {
    if (process != null) {
      process.close();
    }
  }

  void requireAlive() {
    process.requireAlive("Ballast");
  }

  String lastWords() {
    return process == null ? "" : process.lastWords();
  }
}
