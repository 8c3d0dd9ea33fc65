package dev.ballast.it.soak;

import dev.ballast.cluster.Programs;
import dev.ballast.cluster.TetheredProcess;
import dev.ballast.cluster.User;
import dev.ballast.testkit.TestCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The process under test, behind the test's network and with production's identities, and the stock
 * manager that takes turns with it. Only one of them runs at a time.
 */
final class Binary {
  private static final String CONTROLLERS =
      "--controllers=deployment,replicaset,replicationcontroller,disruption,garbagecollector"
          + ",statefulset,daemonset,job,endpointslice,nodelifecycle,taint-eviction-controller,nodeipam"
          + ",persistentvolume-binder,attachdetach,pvc-protection,pv-protection";
  private static final List<String> FLAGS =
      List.of(
          "--allocate-node-cidrs=true",
          "--cluster-cidr=10.244.0.0/20",
          "--node-monitor-grace-period=10s",
          "--node-monitor-period=1s",
          // Each successor would spend most of a run waiting for the dead leader's Lease.
          "--leader-elect=false",
          "--secure-port=0");

  private final TestCluster cluster;
  private final Path log;
  private TetheredProcess process;

  Binary(TestCluster cluster, Path log) {
    this.cluster = cluster;
    this.log = log;
  }

  void start() {
    start(
        System.getProperty("ballast.binary"),
        "--kubeconfig=" + cluster.network().kubeconfig(User.CONTROLLER_MANAGER),
        "--use-service-account-credentials",
        "--later-controllers",
        CONTROLLERS + ",deploymentconfig");
  }

  /** It gets no faults, as it is known to break the bounds under them. */
  void startStock() {
    start(
        Programs.find("kube-controller-manager").toString(),
        "--kubeconfig=" + cluster.local().kubeconfig(User.AUDITED_ADMIN),
        "--flex-volume-plugin-dir=" + log.resolveSibling("plugins"),
        CONTROLLERS);
  }

  private void start(String... command) {
    process =
        TetheredProcess.start(Stream.concat(Stream.of(command), FLAGS.stream()).toList(), log);
  }

  void kill() {
    if (process != null) {
      process.close();
    }
  }

  void requireAlive() {
    process.requireAlive("The manager");
  }

  String lastWords() {
    return process == null ? "" : process.lastWords();
  }
}
