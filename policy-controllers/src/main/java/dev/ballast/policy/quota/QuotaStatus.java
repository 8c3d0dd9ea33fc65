package dev.ballast.policy.quota;

import dev.ballast.api.object.Kind;
import dev.ballast.api.object.ResourceType;
import io.kubernetes.client.proto.Resource;
import io.kubernetes.client.proto.V1;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Decides what a quota's status says. */
final class QuotaStatus {
  static final Kind<V1.ResourceQuota> KIND =
      Kind.model(
          new ResourceType("", "v1", "ResourceQuota", "resourcequotas", true),
          V1.ResourceQuota.getDefaultInstance());

  private QuotaStatus() {}

  /**
   * The quota with its limits and these counts in its status; the same instance if no number
   * differs. A key that was not counted keeps its old figure, or stays without one.
   */
  static V1.ResourceQuota with(V1.ResourceQuota quota, Map<String, Amount> counted) {
    Map<String, Resource.Quantity> hard = quota.getSpec().getHardMap();
    Map<String, Resource.Quantity> used = new TreeMap<>(quota.getStatus().getUsedMap());
    counted.forEach((key, amount) -> used.put(key, amount.quantity()));
    used.keySet().retainAll(hard.keySet());
    if (same(hard, quota.getStatus().getHardMap()) && same(used, quota.getStatus().getUsedMap())) {
      return quota;
    }
    return quota.toBuilder()
        .setStatus(
            quota.getStatus().toBuilder().clearHard().putAllHard(hard).clearUsed().putAllUsed(used))
        .build();
  }

  /** Whether admission has yet to learn one of its limits, or lacks a figure for one. */
  static boolean isIncomplete(V1.ResourceQuota quota) {
    Map<String, Resource.Quantity> hard = quota.getSpec().getHardMap();
    return !same(hard, quota.getStatus().getHardMap())
        || !quota.getStatus().getUsedMap().keySet().containsAll(hard.keySet());
  }

  static boolean same(Map<String, Resource.Quantity> one, Map<String, Resource.Quantity> other) {
    return one.keySet().equals(other.keySet())
        && one.entrySet().stream()
            .allMatch(it ->
                Amount.of(it.getValue())
                    .is(Amount.of(Objects.requireNonNull(other.get(it.getKey())))));
  }
}
