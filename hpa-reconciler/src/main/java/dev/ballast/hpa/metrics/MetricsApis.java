package dev.ballast.hpa.metrics;

import dev.ballast.api.client.Reader;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Selector;
import dev.ballast.hpa.workload.Resources;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.inject.Inject;

/** Speaks the resource, custom and external metrics APIs. */
public final class MetricsApis {
  public static final String RESOURCE = "metrics.k8s.io";
  public static final String CUSTOM = "custom.metrics.k8s.io";
  public static final String EXTERNAL = "external.metrics.k8s.io";

  private final Reader reader;
  private final Resources resources;
  private final Adapters adapters;

  @Inject
  MetricsApis(Reader reader, Resources resources, Adapters adapters) {
    this.reader = reader;
    this.resources = resources;
    this.adapters = adapters;
  }

  /** The CPU and memory of a namespace's pods. */
  CompletableFuture<Reply> usage(String namespace, Selector pods) {
    return adapters.ask(
        RESOURCE,
        deadline ->
            byPod(
                "metadata",
                list(
                    path(RESOURCE, "v1beta1", namespace, List.of("pods")),
                    query(pods, Selector.EVERYTHING),
                    deadline)));
  }

  CompletableFuture<Reply> pods(String namespace, Metric metric, Selector pods) {
    return adapters.ask(
        CUSTOM,
        deadline ->
            byPod(
                "describedObject",
                list(
                    customPath(namespace, List.of("pods", "*", metric.name())),
                    query(pods, series(metric)),
                    deadline)));
  }

  CompletableFuture<Reply> object(String namespace, Metric metric) {
    return adapters.ask(
        CUSTOM,
        deadline -> {
          List<Json> items =
              list(
                  customPath(namespace, describedObject(metric)),
                  query(Selector.EVERYTHING, series(metric)),
                  deadline);
          if (items.size() > 1) {
            throw new MetricException(items.size() + " values came back for one object");
          }
          return byPosition(items);
        });
  }

  /** The name stands where a resource does in the URL, so Go's clients send it in lower case. */
  CompletableFuture<Reply> external(String namespace, Metric metric) {
    return adapters.ask(
        EXTERNAL,
        deadline ->
            byPosition(
                list(
                    path(
                        EXTERNAL,
                        "v1beta1",
                        namespace,
                        List.of(metric.name().toLowerCase(Locale.ROOT))),
                    query(series(metric), Selector.EVERYTHING),
                    deadline)));
  }

  private List<String> describedObject(Metric metric) {
    var object = metric.spec().getObject().getDescribedObject();
    if (Kinds.NAMESPACE.type().is(object.getApiVersion(), object.getKind())) {
      // Whatever it names, an autoscaler reads only its own namespace.
      return List.of("metrics", metric.name());
    }
    ResourceType type = resources.of(object.getApiVersion(), object.getKind());
    return List.of(type.toString(), object.getName(), metric.name());
  }

  private List<String> customPath(String namespace, List<String> rest) {
    return path(CUSTOM, resources.version(CUSTOM, List.of("v1beta2", "v1beta1")), namespace, rest);
  }

  private static List<String> path(
      String group, String version, String namespace, List<String> rest) {
    return Stream.concat(Stream.of("apis", group, version, "namespaces", namespace), rest.stream())
        .toList();
  }

  private static Selector series(Metric metric) {
    return Selector.of(metric.identifier().getSelector());
  }

  private static Map<String, String> query(Selector labels, Selector metricLabels) {
    Map<String, String> query = new LinkedHashMap<>();
    query.put("labelSelector", labels.toString());
    query.put("metricLabelSelector", metricLabels.toString());
    query.values().removeIf(String::isEmpty);
    return query;
  }

  private List<Json> list(List<String> path, Map<String, String> query, Duration deadline) {
    return reader.document(path, query, deadline).at("items").list();
  }

  private static Reply byPod(String reference, List<Json> items) {
    Map<String, Json> byName = HashMap.newHashMap(items.size());
    items.forEach(item -> byName.put(item.at(reference, "name").text(), item));
    return new Reply.Items(byName);
  }

  private static Reply byPosition(List<Json> items) {
    return new Reply.Items(
        IntStream.range(0, items.size())
            .boxed()
            .collect(Collectors.toMap(String::valueOf, items::get)));
  }
}
