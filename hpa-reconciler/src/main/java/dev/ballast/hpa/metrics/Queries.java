package dev.ballast.hpa.metrics;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Pod;
import dev.ballast.api.object.Selector;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscaler;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import javax.inject.Inject;
import javax.inject.Singleton;

/** Starts an autoscaler's queries. A namespace's autoscalers share one for CPU and memory. */
@Singleton
public final class Queries {
  /** What one more request costs the servers, in pods' samples: authorization, proxying, a list. */
  private static final int REQUEST_COST = 100;

  /** A namespace's query; empty if it is cheaper for each autoscaler to ask for its own pods. */
  private record Shared(Instant begun, Optional<CompletableFuture<Reply>> reply) {}

  private final Map<String, Shared> shared = new ConcurrentHashMap<>();
  private final MetricsApis apis;
  private final Cache<HorizontalPodAutoscaler> autoscalers;
  private final Cache<Pod> pods;
  private final Cadence cadence;
  private final InstantSource clock;

  @Inject
  Queries(MetricsApis apis, Caches caches, Cadence cadence, InstantSource clock) {
    this.apis = apis;
    this.autoscalers = caches.of(Kinds.AUTOSCALER);
    this.pods = caches.of(Kinds.POD);
    this.cadence = cadence;
    this.clock = clock;
  }

  /** One reply for each metric, from queries that began at {@code since} or later. */
  public CompletableFuture<List<Reply>> start(
      HorizontalPodAutoscaler autoscaler, Selector selector, Instant since) {
    String namespace = autoscaler.getMetadata().getNamespace();
    List<Metric> metrics = Metric.of(autoscaler.getSpec());
    CompletableFuture<Reply> usage = null;
    List<CompletableFuture<Reply>> replies = new ArrayList<>();
    for (Metric metric : metrics) {
      replies.add(
          switch (metric.source()) {
            case RESOURCE, CONTAINER_RESOURCE -> {
              if (usage == null) {
                usage = shared(namespace, since).orElseGet(() -> apis.usage(namespace, selector));
              }
              yield usage;
            }
            case PODS -> apis.pods(namespace, metric, selector);
            case OBJECT -> apis.object(namespace, metric);
            case EXTERNAL -> apis.external(namespace, metric);
            case UNKNOWN ->
                CompletableFuture.completedFuture(
                    new Reply.Failure("this release does not know that source"));
          });
    }
    return CompletableFuture.allOf(replies.toArray(CompletableFuture<?>[]::new))
        .thenApply(_ -> replies.stream().map(CompletableFuture::join).toList());
  }

  private Optional<CompletableFuture<Reply>> shared(String namespace, Instant since) {
    Instant now = clock.instant();
    Instant expired = now.minus(cadence.shelfLife());
    Shared query =
        shared.compute(
            namespace,
            (_, last) ->
                last != null && !last.begun().isBefore(since) && !last.begun().isBefore(expired)
                    ? last
                    : askForAll(namespace, now));
    if (query.begun().equals(now)) {
      // A clock that was set back leaves queries from the future.
      Instant future = now.plus(cadence.shelfLife());
      shared
          .values()
          .removeIf(other -> other.begun().isBefore(expired) || other.begun().isAfter(future));
    }
    return query.reply();
  }

  private Shared askForAll(String namespace, Instant now) {
    IntSummaryStatistics sizes =
        autoscalers.in(namespace).stream()
            .filter(it -> Metric.of(it.getSpec()).stream().anyMatch(Metric::isResource))
            .mapToInt(it -> it.getStatus().getCurrentReplicas())
            .summaryStatistics();
    boolean cheaper = isCheaperShared(sizes.getCount(), sizes.getSum(), pods.in(namespace).size());
    return new Shared(
        now, cheaper ? Optional.of(apis.usage(namespace, Selector.EVERYTHING)) : Optional.empty());
  }

  static boolean isCheaperShared(long autoscalers, long theirPods, long allPods) {
    return autoscalers > 1 && REQUEST_COST + allPods <= REQUEST_COST * autoscalers + theirPods;
  }
}
