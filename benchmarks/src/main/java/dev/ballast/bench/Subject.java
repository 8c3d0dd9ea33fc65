package dev.ballast.bench;

import dev.ballast.cluster.LocalCluster;
import dev.ballast.cluster.Programs;
import dev.ballast.cluster.TetheredProcess;
import dev.ballast.cluster.User;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A controller-manager to be measured. */
record Subject(String name, List<String> command, String javaOptions) {
  static final String WORKLOAD_CONTROLLERS =
      "deployment,replicaset,replicationcontroller,disruption,horizontalpodautoscaling";

  private static final String STOCK = "kube-controller-manager";
  private static final String JAVA_OPTIONS = "BALLAST_JAVA_OPTS";

  static Subject ballast(Path binary) {
    return new Subject("Ballast", List.of(binary.toAbsolutePath().toString()), "");
  }

  static Subject stock() {
    return new Subject(STOCK, List.of(Programs.find(STOCK).toString()), "");
  }

  /** Lifts its request limits, and gives each controller 50 workers. */
  Subject unthrottled() {
    var line = new ArrayList<>(command);
    line.addAll(List.of("--kube-api-qps=5000", "--kube-api-burst=5000"));
    Stream.of(
            "deployment",
            "replicaset",
            "horizontal-pod-autoscaler",
            "job",
            "gc",
            "namespace",
            "endpoint",
            "service-endpoint")
        .forEach(controller -> line.add("--concurrent-" + controller + "-syncs=50"));
    return new Subject(name, line, javaOptions);
  }

  Subject named(String other) {
    return new Subject(other, command, javaOptions);
  }

  Subject withJavaOptions(String more) {
    return new Subject(name, command, javaOptions + " " + more);
  }

  /** Starts it with every default controller. The benchmarks' nodes send no heartbeat. */
  Running startWhole(LocalCluster cluster, String... flags) {
    Stream<String> whole =
        Stream.of(
            "--controllers=*",
            "--service-account-private-key-file="
                + cluster.certificateFile().resolveSibling("tls.key"),
            "--root-ca-file=" + cluster.certificateFile(),
            "--node-monitor-grace-period=1h");
    return start(cluster, Stream.concat(whole, Stream.of(flags)).toArray(String[]::new));
  }

  /** Starts it. A flag replaces the default of its name. */
  Running start(LocalCluster cluster, String... flags) {
    Map<String, String> byName = new LinkedHashMap<>();
    Stream<String> defaults =
        Stream.of(
            "--kubeconfig=" + cluster.kubeconfig(User.AUDITED_ADMIN),
            "--controllers=" + WORKLOAD_CONTROLLERS,
            "--leader-elect=false",
            "--secure-port=0");
    Stream.concat(defaults, Stream.of(flags))
        .forEach(flag -> byName.put(flag.substring(0, flag.indexOf('=')), flag));
    // The JVM flags of the caller's environment come last, and so win.
    String options = javaOptions + " " + System.getenv().getOrDefault(JAVA_OPTIONS, "");
    List<String> line = new ArrayList<>(List.of("env", JAVA_OPTIONS + "=" + options));
    line.addAll(command);
    line.addAll(byName.values());
    return new Running(name, TetheredProcess.start(line, cluster.home().resolve(name + ".log")));
  }
}
