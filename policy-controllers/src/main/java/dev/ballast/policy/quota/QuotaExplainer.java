package dev.ballast.policy.quota;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.command.Explanation.Line;
import dev.ballast.api.object.Described;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.ResourceType;
import io.kubernetes.client.proto.V1;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Says which limits of a quota are reached, and checks its figures against a fresh count. */
public final class QuotaExplainer implements Explainer {
  @Override
  public ResourceType type() {
    return QuotaStatus.KIND.type();
  }

  @Override
  public List<String> shortNames() {
    return List.of("quota");
  }

  @Override
  public Explanation explain(Evidence evidence, Key key, Instant now) {
    V1.ResourceQuota quota = evidence.require(QuotaStatus.KIND, key);
    Map<Kind<? extends Described>, Map<String, Evaluator>> byKind = new HashMap<>();
    for (String name : quota.getSpec().getHardMap().keySet()) {
      Evaluator.builtIn(name)
          .ifPresent(it -> byKind.computeIfAbsent(it.kind(), _ -> new HashMap<>()).put(name, it));
    }
    Map<String, Amount> counted = new HashMap<>();
    byKind.forEach((kind, evaluators) ->
        list(evidence, kind, key.namespace())
            .ifPresent(
                objects -> counted.putAll(Count.of(quota, evaluators, objects, now).used())));
    return explain(quota, counted);
  }

  private static <T> Optional<List<T>> list(Evidence evidence, Kind<T> kind, String namespace) {
    try {
      return Optional.of(evidence.list(kind, namespace))
          .filter(_ -> !evidence.withheld(kind.type()));
    } catch (ApiException _) {
      return Optional.empty(); // The quota's own figures are still worth showing.
    }
  }

  static Explanation explain(V1.ResourceQuota quota, Map<String, Amount> counted) {
    Map<String, Amount> figures = Amount.of(quota.getStatus().getUsedMap());
    List<String> missing = new ArrayList<>();
    List<String> reached = new ArrayList<>();
    Set<String> advice = new LinkedHashSet<>();
    List<Line> details = new ArrayList<>();
    new TreeMap<>(Amount.of(quota.getSpec().getHardMap()))
        .forEach((key, hard) -> {
          Amount used = figures.get(key);
          if (used == null && Evaluator.builtIn(key).isEmpty() && !Evaluator.needsCatalog(key)) {
            details.add(
                Line.of(
                    "%s: nothing counts this key, so its limit of %s has no effect"
                        .formatted(key, hard)));
          } else if (used == null) {
            missing.add(key);
            advice.add(
                "Check that resourcequota-controller runs, and that each resource exists and can be"
                    + " listed.");
            details.add(Line.of("%s: no figure, of %s".formatted(key, hard)));
          } else {
            Amount fresh = counted.getOrDefault(key, used);
            if (!used.isBelow(hard)) {
              reached.add(key);
              advice.add("Delete what is not needed, or raise spec.hard.");
            }
            if (!fresh.is(used)) {
              advice.add(
                  "A create that failed stays charged until the next count: 35 s under Ballast, 5"
                      + " min under the stock manager.");
            }
            details.add(
                Line.of(
                    "%s: %s of %s%s"
                        .formatted(
                            key,
                            used,
                            hard,
                            fresh.is(used) ? "" : ", but a fresh count finds " + fresh)));
          }
        });
    String verdict = "It has room under every limit";
    if (!QuotaStatus.same(quota.getSpec().getHardMap(), quota.getStatus().getHardMap())) {
      verdict = "Its limits are not in force: they have not reached its status";
      advice.clear();
      advice.add("Check that resourcequota-controller runs.");
    } else if (!missing.isEmpty()) {
      verdict =
          "Admission refuses what it limits by %s, for want of a figure"
              .formatted(String.join(", ", missing));
    } else if (!reached.isEmpty()) {
      verdict = "It is at its limit of " + String.join(", ", reached);
    }
    return new Explanation(verdict, List.copyOf(advice), details, Map.of());
  }

  /** A quota that refuses something shows as the cause of what it refuses. */
  @Override
  public boolean joinsTriage() {
    return false;
  }
}
