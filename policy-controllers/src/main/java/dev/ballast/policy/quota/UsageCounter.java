package dev.ballast.policy.quota;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Discovery;
import dev.ballast.api.client.Reader;
import dev.ballast.api.object.Described;
import dev.ballast.api.object.Kind;
import dev.ballast.policy.quota.CountSchedule.Due;
import dev.ballast.policy.quota.ResourceMonitors.Reading;
import io.kubernetes.client.proto.V1;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Counts a quota's keys, each kind by itself, so that one that is broken stops no other. */
final class UsageCounter {
  private final ResourceMonitors monitors;
  private final Discovery discovery;
  private final Reader reader;

  UsageCounter(ResourceMonitors monitors, Discovery discovery, Reader reader) {
    this.monitors = monitors;
    this.discovery = discovery;
    this.reader = reader;
  }

  Count count(V1.ResourceQuota quota, Due due, Instant now) {
    Count total = Count.NOTHING;
    Map<Kind<? extends Described>, Map<String, Evaluator>> byKind = new LinkedHashMap<>();
    for (String key : due.keys()) {
      try {
        Optional<Evaluator> evaluator = evaluator(key, due.newLimits());
        evaluator.ifPresent(
            it -> byKind.computeIfAbsent(it.kind(), _ -> new HashMap<>()).put(key, it));
        if (evaluator.isEmpty() && Evaluator.needsCatalog(key)) {
          total =
              total.and(Count.failed(Set.of(key), "the server offers no such namespaced resource"));
        }
      } catch (ApiException e) {
        total = total.and(Count.failed(Set.of(key), "discovery fails: " + e.getMessage()));
      }
    }
    return byKind.entrySet().stream()
        .map(kind -> countKind(quota, kind.getKey(), kind.getValue(), due, now))
        .reduce(total, Count::and);
  }

  private Optional<Evaluator> evaluator(String key, boolean newLimits) {
    if (!Evaluator.needsCatalog(key)) {
      return Evaluator.builtIn(key);
    }
    // A quota often comes with the definition of the kind that it limits.
    return Evaluator.discovered(key, discovery.catalog())
        .or(() -> newLimits ? Evaluator.discovered(key, discovery.refresh()) : Optional.empty());
  }

  private Count countKind(
      V1.ResourceQuota quota,
      Kind<? extends Described> kind,
      Map<String, Evaluator> evaluators,
      Due due,
      Instant now) {
    Set<String> keys = evaluators.keySet();
    return switch (monitors.read(kind, keys, quota.getMetadata().getNamespace())) {
      case Reading.Known known -> {
        Count cached = Count.of(quota, evaluators, known.objects(), now);
        // A fall that nothing explains is a create that failed, or one that a late watch has
        // missed.
        yield due.expectsFall() || !cached.lowers(quota)
            ? cached
            : listed(quota, kind, evaluators, now);
      }
      case Reading.Unavailable(String cause) -> {
        // Admission refuses pods while their figure is missing, and a large cluster's take long to
        // cache.
        boolean urgent =
            kind.equals(PodCharges.KIND)
                && !keys.stream().allMatch(quota.getStatus()::containsUsed);
        yield Count.failed(keys, cause)
            .and(urgent ? listed(quota, kind, evaluators, now) : Count.NOTHING);
      }
    };
  }

  private Count listed(
      V1.ResourceQuota quota,
      Kind<? extends Described> kind,
      Map<String, Evaluator> evaluators,
      Instant now) {
    try {
      return Count.of(
          quota, evaluators, reader.list(kind, quota.getMetadata().getNamespace()), now);
    } catch (ApiException e) {
      return Count.failed(evaluators.keySet(), e.getMessage());
    }
  }
}
