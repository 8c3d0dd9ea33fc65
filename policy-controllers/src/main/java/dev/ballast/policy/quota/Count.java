package dev.ballast.policy.quota;

import dev.ballast.api.object.Described;
import io.kubernetes.client.proto.V1;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The outcome of counting some keys of a quota. A key that nothing counts is in neither map.
 *
 * @param used what was counted
 * @param failures the keys that must be counted again, each with the cause
 * @param lapse when the first terminating pod stops counting; {@link Instant#MAX} if none does
 */
record Count(Map<String, Amount> used, Map<String, String> failures, Instant lapse) {
  static final Count NOTHING = new Count(Map.of(), Map.of(), Instant.MAX);

  /** Counts those of one kind's objects that the quota's scopes select. */
  static Count of(
      V1.ResourceQuota quota,
      Map<String, Evaluator> evaluators,
      List<? extends Described> objects,
      Instant now) {
    List<Charge> charges =
        objects.stream()
            .map(Charge::of)
            .filter(charge -> charge.isWithin(quota.getSpec()))
            .toList();
    Map<String, Amount> used = new HashMap<>();
    evaluators.forEach((key, evaluator) -> used.put(key, evaluator.total(charges, now)));
    Instant lapse =
        charges.stream()
            .flatMap(it -> Stream.ofNullable(it.until()))
            .filter(now::isBefore)
            .min(Comparator.naturalOrder())
            .orElse(Instant.MAX);
    return new Count(used, Map.of(), lapse);
  }

  static Count failed(Set<String> keys, String cause) {
    return new Count(
        Map.of(), keys.stream().collect(Collectors.toMap(key -> key, _ -> cause)), Instant.MAX);
  }

  Count and(Count other) {
    return new Count(
        union(used, other.used),
        union(failures, other.failures),
        lapse.isBefore(other.lapse) ? lapse : other.lapse);
  }

  /** Whether it is below any of the quota's figures. */
  boolean lowers(V1.ResourceQuota quota) {
    Map<String, Amount> stored = Amount.of(quota.getStatus().getUsedMap());
    return used.entrySet().stream()
        .anyMatch(it -> it.getValue().isBelow(stored.getOrDefault(it.getKey(), Amount.ZERO)));
  }

  private static <V> Map<String, V> union(Map<String, V> one, Map<String, V> other) {
    Map<String, V> all = new TreeMap<>(one);
    all.putAll(other);
    return all;
  }
}
