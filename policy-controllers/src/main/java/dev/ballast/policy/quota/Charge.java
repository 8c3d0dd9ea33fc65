package dev.ballast.policy.quota;

import com.github.benmanes.caffeine.cache.Interner;
import dev.ballast.api.object.Described;
import dev.ballast.api.object.Metadata;
import io.kubernetes.client.proto.V1;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one object costs a quota.
 *
 * @param usage shared by all objects that cost the same
 * @param until when its amounts stop counting although it remains; null if never
 */
record Charge(Metadata metadata, Usage usage, @Nullable Instant until) implements Described {
  private static final Interner<Usage> USAGES = Interner.newWeakInterner();

  /**
   * The part that objects have in common.
   *
   * @param amounts by the key of a quota
   * @param scopes the scopes that can select the object, each with its values
   */
  record Usage(Map<String, Amount> amounts, Map<String, Set<String>> scopes) {
    static final Usage NONE = new Usage(Map.of(), Map.of());
  }

  static Charge of(
      Metadata metadata,
      Map<String, Amount> amounts,
      Map<String, Set<String>> scopes,
      @Nullable Instant until) {
    return new Charge(
        metadata, USAGES.intern(new Usage(Map.copyOf(amounts), Map.copyOf(scopes))), until);
  }

  /** An object that is held as metadata alone is only counted. */
  static Charge of(Described object) {
    return object instanceof Charge charge
        ? charge
        : new Charge(object.metadata(), Usage.NONE, null);
  }

  Amount amount(String key, Instant now) {
    return until != null && !now.isBefore(until)
        ? Amount.ZERO
        : usage.amounts.getOrDefault(key, Amount.ZERO);
  }

  /** Whether all of the quota's scopes select the object. */
  boolean isWithin(V1.ResourceQuotaSpec quota) {
    return quota.getScopesList().stream().allMatch(scope -> matches(scope, "Exists", List.of()))
        && quota.getScopeSelector().getMatchExpressionsList().stream()
            .allMatch(it -> matches(it.getScopeName(), it.getOperator(), it.getValuesList()));
  }

  private boolean matches(String scope, String operator, List<String> wanted) {
    Set<String> values = usage.scopes.get(scope);
    return values != null
        && switch (operator) {
          case "Exists" -> !values.isEmpty();
          case "DoesNotExist" -> values.isEmpty();
          case "In" -> values.stream().anyMatch(wanted::contains);
          case "NotIn" -> values.isEmpty() || !wanted.containsAll(values);
          default -> false;
        };
  }
}
