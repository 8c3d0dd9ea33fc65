package dev.ballast.it.soak;

import dev.ballast.testkit.Fault;
import dev.ballast.testkit.Network;
import dev.ballast.testkit.Request;
import dev.ballast.testkit.TestCluster;
import dev.ballast.testkit.Webhook;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** Draws what goes wrong next. A lasting fault overlaps the one after it, and then ends. */
final class Faults {
  private static final Duration WEBHOOK_TIMEOUT = Duration.ofSeconds(1);
  private static final List<String> WATCHED =
      List.of(
          "pods",
          "pods",
          "replicasets",
          "replicationcontrollers",
          "poddisruptionbudgets",
          "nodes",
          "leases",
          "jobs",
          "volumeattachments",
          "*",
          "*");

  private final TestCluster cluster;
  private final Network network;
  private final Binary binary;
  private final Workloads workloads;
  private final Safety safety;
  private final RandomGenerator random;
  private final Webhook podHook;
  private final Webhook setHook;
  private final Deque<Runnable> cures = new ArrayDeque<>();

  Faults(
      TestCluster cluster,
      Binary binary,
      Workloads workloads,
      Safety safety,
      RandomGenerator random) {
    this.safety = safety;
    this.cluster = cluster;
    this.network = cluster.network();
    this.binary = binary;
    this.workloads = workloads;
    this.random = random;
    podHook = cluster.webhook(cluster.namespace(), "CREATE", "pods", WEBHOOK_TIMEOUT);
    setHook = cluster.webhook("replicasets");
  }

  Step next() {
    String resource = WATCHED.get(random.nextInt(WATCHED.size()));
    int count = random.nextInt(1, 6);
    Predicate<Request> someWrites = Fault.first(count, Request::isWrite);
    return switch (random.nextInt(16)) {
      case 0 -> once("stalled watch", resource, () -> network.stallWatches(resource));
      case 1 -> once("dropped watch", resource, () -> network.dropWatches(resource));
      case 2 -> once("expired watch", resource, () -> network.expireWatches(resource));
      case 3 -> lasting("failing lists", () -> failLists(resource));
      case 4 -> lasting("429s", () -> network.refuse(429, Fault.first(count, _ -> true)));
      case 5 -> lasting("5xxs", () -> network.refuse(count % 2 == 0 ? 500 : 503, someWrites));
      case 6, 7 -> lasting("lost replies", () -> network.loseReply(someWrites));
      case 8 -> lasting("slow writes", () -> network.delay(Duration.ofMillis(700), someWrites));
      case 9 -> lasting("outage", network::outage);
      case 10 -> webhook("hanging webhook", podHook, Webhook::hang);
      case 11 ->
          count % 2 == 0
              ? webhook("failing webhook", podHook, Webhook::fail)
              : webhook("denying webhook", podHook, hook -> hook.deny("not now"));
      case 12 -> webhook("mutating webhook", setHook, Faults::stampTemplates);
      case 13 ->
          // Rarer, because it takes seconds, and not on a cluster that others share.
          count <= 2 && !cluster.local().isAttached()
              ? once("API server restart", "", this::restartApiServer)
              : lasting("outage", network::outage);
      default -> once("kill -9", "", this::killAndRestart);
    };
  }

  void end() {
    while (!cures.isEmpty()) {
      cures.remove().run();
    }
  }

  private Step once(String kind, String detail, Runnable action) {
    return step(
        kind,
        detail,
        () -> {
          action.run();
          return () -> {};
        });
  }

  private Step lasting(String kind, Supplier<Fault> injection) {
    return step(kind, "", () -> injection.get()::end);
  }

  private Step webhook(String kind, Webhook hook, Consumer<Webhook> conduct) {
    return step(
        kind,
        "",
        () -> {
          conduct.accept(hook);
          return hook::admit;
        });
  }

  private Step step(String kind, String detail, Supplier<Runnable> injectionWithCure) {
    return new Step(
        kind,
        detail,
        () -> {
          if (cures.size() == 2) {
            cures.remove().run();
          }
          cures.add(injectionWithCure.get());
        });
  }

  private Fault failLists(String resource) {
    Fault fault = network.refuse(500, request -> request.verb().equals("list"));
    network.expireWatches(resource);
    return fault;
  }

  private static void stampTemplates(Webhook hook) {
    String path = "/spec/template/metadata/annotations";
    hook.mutate(_ -> List.of(Map.of("op", "add", "path", path, "value", Map.of("stamped", "yes"))));
  }

  private void restartApiServer() {
    cluster.local().restartApiServer();
    workloads.all.forEach(Workload::skipGap);
  }

  private void killAndRestart() {
    kill();
    binary.start();
  }

  void kill() {
    binary.requireAlive();
    binary.kill();
    Instant recently = Instant.now().minus(WEBHOOK_TIMEOUT.multipliedBy(2));
    long inFlight =
        network.writes().stream()
            .filter(r -> r.is("create", "pods") && r.code() == 0 && r.sent().isAfter(recently))
            .count();
    workloads.all.forEach(workload -> workload.allowFor((int) inFlight));
    safety.allowFor((int) inFlight);
  }
}
