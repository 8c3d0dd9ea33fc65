package dev.ballast.hpa;

import dev.ballast.api.Flag;
import dev.ballast.api.Flags;
import dev.ballast.api.client.Scale;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Pod;
import dev.ballast.hpa.metrics.Reply;
import dev.ballast.hpa.scaling.Demand;
import io.kubernetes.client.proto.Resource;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscaler;
import io.kubernetes.client.proto.V2Autoscaling.MetricSpec;
import io.kubernetes.client.proto.V2Autoscaling.MetricTarget;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Pods, specs and replies for the arithmetic's tables. */
public final class Fixtures {
  public static final Instant NOW = Instant.parse("2026-01-01T12:00:00Z");
  public static final Settings SETTINGS =
      Settings.of(
          new Flags() {
            @Override
            public <T> T get(Flag<T> flag) {
              return flag.parser().apply(flag.fallback());
            }
          });

  private Fixtures() {}

  public static Metadata metadata(
      String name, long generation, Map<String, String> labels, Instant deleted) {
    return new Metadata(
        new Key("shop", name),
        "uid-" + name,
        "1",
        generation,
        labels,
        List.of(),
        List.of(),
        NOW,
        deleted);
  }

  /** A pod in a named state, whose one container requests 100m of CPU. */
  public static Pod pod(String name, String state) {
    return pod(
        name,
        state,
        new Pod.Requests(Map.of(), List.of(new Pod.Container("app", Map.of("cpu", "100m")))));
  }

  public static Pod pod(String name, String state, Pod.Requests requests) {
    Instant started =
        NOW.minusSeconds(Set.of("starting", "just-ready").contains(state) ? 60 : 3600);
    Instant changed =
        Set.of("just-ready", "relapsed").contains(state)
            ? NOW.minusSeconds(5)
            : started.plusSeconds(10);
    Pod.Phase phase =
        switch (state) {
          case "pending" -> Pod.Phase.PENDING;
          case "failed" -> Pod.Phase.FAILED;
          case "succeeded" -> Pod.Phase.SUCCEEDED;
          default -> Pod.Phase.RUNNING;
        };
    boolean ready = Set.of("ready", "just-ready", "terminating").contains(state);
    Metadata metadata =
        metadata(name, 0, Map.of("app", "web"), state.equals("terminating") ? NOW : null);
    return new Pod(metadata, "node", phase, started, ready, changed, 0, 0, 0, requests, null, null);
  }

  public static Resource.Quantity quantity(String text) {
    return Resource.Quantity.newBuilder().setString(text).build();
  }

  /** {@code 50%} is a utilization, {@code =5} a value, and anything else an average. */
  public static MetricTarget target(String text) {
    var target = MetricTarget.newBuilder();
    if (text.endsWith("%")) {
      target.setType("Utilization").setAverageUtilization(Integer.parseInt(text.replace("%", "")));
    } else if (text.startsWith("=")) {
      target.setType("Value").setValue(quantity(text.substring(1)));
    } else {
      target.setType("AverageValue").setAverageValue(quantity(text));
    }
    return target.build();
  }

  public static MetricSpec resource(String name, String target) {
    var metric = MetricSpec.newBuilder().setType("Resource");
    metric.getResourceBuilder().setName(name).setTarget(target(target));
    return metric.build();
  }

  public static MetricSpec external(String target) {
    var metric = MetricSpec.newBuilder().setType("External");
    metric.getExternalBuilder().setTarget(target(target)).getMetricBuilder().setName("queue");
    return metric.build();
  }

  public static HorizontalPodAutoscaler.Builder autoscaler(
      int min, int max, MetricSpec... metrics) {
    var autoscaler = HorizontalPodAutoscaler.newBuilder();
    autoscaler.getMetadataBuilder().setNamespace("shop").setName("web");
    autoscaler
        .getSpecBuilder()
        .setMinReplicas(min)
        .setMaxReplicas(max)
        .addAllMetrics(List.of(metrics))
        .getScaleTargetRefBuilder()
        .setApiVersion("apps/v1")
        .setKind("Deployment")
        .setName("web");
    return autoscaler;
  }

  public static Json usage(String resource, String amount, Instant taken) {
    var container = Map.of("name", "app", "usage", Map.of(resource, amount));
    return Json.of(Map.of("timestamp", taken, "window", "15s", "containers", List.of(container)));
  }

  public static Reply series(Instant taken, String... values) {
    Map<String, Json> items = new HashMap<>();
    for (String value : values) {
      items.put("pod-" + items.size(), Json.of(Map.of("timestamp", taken, "value", value)));
    }
    return new Reply.Items(items);
  }

  public static List<Pod> readyPods(int count) {
    return IntStream.range(0, count).mapToObj(n -> pod("pod-" + n, "ready")).toList();
  }

  public static Scale scale(int replicas) {
    return new Scale(metadata("web", 1, Map.of(), null), replicas, replicas, "app=web");
  }

  public static Demand demand(
      int current, List<Pod> pods, List<MetricSpec> metrics, Reply... replies) {
    var spec = autoscaler(1, 100).getSpecBuilder().addAllMetrics(metrics).build();
    return Demand.of(spec, scale(current), pods, List.of(replies), SETTINGS, NOW);
  }
}
