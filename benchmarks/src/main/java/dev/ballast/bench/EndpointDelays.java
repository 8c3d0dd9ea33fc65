package dev.ballast.bench;

import dev.ballast.api.object.Kinds;
import dev.ballast.bench.report.Figure;
import dev.ballast.cluster.Document;
import dev.ballast.cluster.Mirror;
import dev.ballast.cluster.Waiting;
import dev.ballast.testkit.Manifest;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * How soon a pod's change of readiness shows in its two Services' slices: a small one, and one that
 * selects every pod. A first wave in each direction warms up.
 */
final class EndpointDelays {
  private static final int PODS_EACH = 5;
  private static final String ALL = "all";
  private static final String NAMESPACE = Stage.namespace(0);
  private static final Duration BETWEEN_CHANGES = Duration.ofMillis(20);
  private static final Duration SETTLING = Duration.ofSeconds(2);

  private record Membership(boolean large, String pod) {}

  private record Shown(boolean ready, long sinceNanos) {}

  private final Stage stage;
  private final int services;
  private final Map<Membership, Shown> shown = new ConcurrentHashMap<>();

  private EndpointDelays(Stage stage, int services) {
    this.stage = stage;
    this.services = services;
  }

  static List<Figure> measure(Subject subject, int services) throws IOException {
    try (var stage = new Stage()) {
      var delays = new EndpointDelays(stage, services);
      Stage.each(services * PODS_EACH, delays::addPod);
      Stage.each(services, n -> delays.addService(Stage.app(n), Map.of("app", Stage.app(n))));
      delays.addService(ALL, Map.of("tier", "web"));
      String slices = Stage.collection(Kinds.ENDPOINT_SLICE.type(), NAMESPACE);
      try (Mirror _ = stage.api.mirror(slices, (slice, _) -> delays.note(slice));
          Running running = subject.start(stage.cluster, "--controllers=endpointslice,endpoint")) {
        return delays.figures(running);
      }
    }
  }

  private List<Figure> figures(Running running) throws IOException {
    running.await("the slices hold every pod", () -> shown.size() == 2 * services * PODS_EACH);
    wave(running, false);
    wave(running, true);
    List<Figure> figures = new ArrayList<>(wave(running, false));
    figures.addAll(wave(running, true));
    return figures;
  }

  private List<Figure> wave(Running running, boolean ready) throws IOException {
    int earlier = writesOnceSettled();
    double cpu = running.cpuSeconds();
    Map<String, Long> changedAt = new ConcurrentHashMap<>();
    long began = System.nanoTime();
    Stage.each(
        services * PODS_EACH / 2,
        turn -> {
          Waiting.pause(BETWEEN_CHANGES.multipliedBy(turn).minusNanos(System.nanoTime() - began));
          changedAt.put(pod(turn), System.nanoTime());
          report(turn, ready);
        });
    running.await(
        "the slices show every change",
        () ->
            shown.entrySet().stream()
                .allMatch(it ->
                    !changedAt.containsKey(it.getKey().pod()) || it.getValue().ready() == ready));
    int writes = writesOnceSettled() - earlier;
    String change = ready ? "Joining" : "Leaving";
    return List.of(
        Figure.of(change + " a small Service, p99 ms", p99(false, changedAt)),
        Figure.of(change + " the large Service, p99 ms", p99(true, changedAt)),
        Figure.of(change + ": writes", writes),
        Figure.of(change + ": manager CPU, s", running.cpuSeconds() - cpu));
  }

  private double p99(boolean large, Map<String, Long> changedAt) {
    long[] nanos =
        changedAt.entrySet().stream()
            .mapToLong(it ->
                Objects.requireNonNull(shown.get(new Membership(large, it.getKey()))).sinceNanos()
                    - it.getValue())
            .sorted()
            .toArray();
    return nanos[Math.ceilDiv(99 * nanos.length, 100) - 1] / 1e6;
  }

  /** Endpoints have a queue of their own, which may be behind the slices'. */
  private int writesOnceSettled() throws IOException {
    int before;
    int now = stage.writes().size();
    do {
      before = now;
      Waiting.pause(SETTLING);
      now = stage.writes().size();
    } while (now != before);
    return now;
  }

  private void note(Document slice) {
    boolean large = slice.text("metadata", "labels", "kubernetes.io/service-name").equals(ALL);
    for (Document endpoint : slice.list("endpoints")) {
      shown.merge(
          new Membership(large, endpoint.text("targetRef", "name")),
          new Shown(endpoint.text("conditions", "ready").equals("true"), System.nanoTime()),
          (old, next) -> old.ready() == next.ready() ? old : next);
    }
  }

  private static String pod(int n) {
    return "pod-" + n;
  }

  private void addPod(int n) {
    List<String> nodes = stage.nodes.names();
    Manifest pod = Manifest.pod(pod(n), Stage.app(n % services)).image("ignored");
    stage.create(
        0,
        pod.with("metadata.labels.tier", "web").with("spec.nodeName", nodes.get(n % nodes.size())));
    report(n, true);
  }

  private void addService(String name, Map<String, String> selector) {
    stage.create(
        0,
        Manifest.of(Kinds.SERVICE.type(), name)
            .with("spec.selector", selector)
            .with("spec.ports", List.of(Map.of("port", 80))));
  }

  private void report(int n, boolean ready) {
    var status =
        Map.of(
            "phase", "Running",
            "podIP", "10.244.%d.%d".formatted(n / 250, n % 250 + 1),
            "conditions", List.of(Map.of("type", "Ready", "status", ready ? "True" : "False")));
    stage.api.patch(
        Stage.collection(Kinds.POD.type(), NAMESPACE) + "/" + pod(n) + "/status",
        Map.of("status", status));
  }
}
