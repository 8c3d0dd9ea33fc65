package dev.ballast.bench;

import dev.ballast.cluster.LocalCluster;
import dev.ballast.cluster.TetheredProcess;
import dev.ballast.cluster.User;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A controller-manager to be measured. */
record Subject(String name, List<String> command) {
  static final String WORKLOAD_CONTROLLERS =
      "deployment,replicaset,replicationcontroller,disruption,horizontalpodautoscaling";

  static Subject ballast(Path binary) {
    return new Subject("Ballast", List.of(binary.toAbsolutePath().toString()));
  }

  /** Ballast with these JVM flags. Those of the caller's environment follow, and so win. */
  Subject withJavaOptions(String options) {
    String variable = "BALLAST_JAVA_OPTS";
    String setting = variable + "=" + options + " " + System.getenv().getOrDefault(variable, "");
    return new Subject(name, Stream.concat(Stream.of("env", setting), command.stream()).toList());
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
    List<String> line = Stream.concat(command.stream(), byName.values().stream()).toList();
    return new Running(name, TetheredProcess.start(line, cluster.home().resolve(name + ".log")));
  }
}
