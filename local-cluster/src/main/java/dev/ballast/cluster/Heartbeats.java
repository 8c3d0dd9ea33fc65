package dev.ballast.cluster;

import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The Leases and conditions by which simulated kubelets show that they live. Nothing is sent until
 * a test asks.
 */
public final class Heartbeats {
  private static final String LEASES =
      "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases/";
  private static final DateTimeFormatter MICROSECONDS =
      new DateTimeFormatterBuilder().appendInstant(6).toFormatter();

  private final JsonApi api;
  private final List<String> nodes;
  private final Set<String> silent = ConcurrentHashMap.newKeySet();
  private final Set<String> leases = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  Heartbeats(JsonApi api, List<String> nodes) {
    this.api = api;
    this.nodes = nodes;
  }

  /** Renews the Lease of each node that is not silent, once. This suits a test that moves time. */
  public synchronized void beat() {
    nodes.stream().filter(node -> !closed && !silent.contains(node)).forEach(this::renew);
  }

  /** Beats now, and then once in each period until the nodes are closed. */
  public void every(Duration period) {
    beat();
    Thread.ofVirtual().name("heartbeats").start(() -> keepBeating(period));
  }

  /** Stops a node's kubelet. It renews no Lease, starts no pod, and lets no deleted pod go. */
  public synchronized void silence(String node) {
    silent.add(node);
  }

  /** Starts a node's kubelet again. It renews its Lease, and reports that the node is healthy. */
  public synchronized void resume(String node) {
    renew(node);
    api.patch(
        "/api/v1/nodes/" + node + "/status", Map.of("status", Map.of("conditions", healthy())));
    silent.remove(node);
  }

  boolean isSilent(String node) {
    return silent.contains(node);
  }

  static List<Map<String, String>> healthy() {
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    return Stream.of("Ready", "MemoryPressure", "DiskPressure", "PIDPressure")
        .map(type ->
            Map.of(
                "type", type,
                "status", type.equals("Ready") ? "True" : "False",
                "lastHeartbeatTime", now,
                "lastTransitionTime", now))
        .toList();
  }

  private void keepBeating(Duration period) {
    while (!closed) {
      Waiting.pause(period);
      try {
        beat();
      } catch (ClusterException _) {
        // The server is restarting. A kubelet tries again at its next beat.
      }
    }
  }

  private void renew(String node) {
    var spec =
        Map.of(
            "holderIdentity",
            node,
            "leaseDurationSeconds",
            40,
            "renewTime",
            MICROSECONDS.format(Instant.now()));
    leases.add(node);
    api.apply(
        LEASES + node,
        Map.of("apiVersion", "coordination.k8s.io/v1", "kind", "Lease", "spec", spec));
  }

  synchronized void close() {
    closed = true;
    leases.forEach(node -> api.delete(LEASES + node));
  }
}
