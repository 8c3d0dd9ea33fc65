package dev.ballast.disruption;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.Pod;
import io.kubernetes.client.proto.IntStr.IntOrString;
import io.kubernetes.client.proto.V1Policy.PodDisruptionBudget;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Pods and budgets for table tests. */
final class Samples {
  static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
  static final Instant LONG_AGO = NOW.minusSeconds(3600);

  private Samples() {}

  /** A pod that {@code owner} controls; "" for none. */
  static Pod pod(String name, String owner, boolean ready, Instant created, Instant deleted) {
    List<Owner> owners =
        owner.isEmpty() ? List.of() : List.of(new Owner("v1", "Kind", owner, owner, true, true));
    return pod(name, owners, ready, created, deleted);
  }

  static Pod pod(String name, List<Owner> owners, boolean ready, Instant created, Instant deleted) {
    var metadata =
        new Metadata(
            new Key("ns", name), name, "1", 0, Map.of(), owners, List.of(), created, deleted);
    return new Pod(
        metadata,
        "node",
        Pod.Phase.RUNNING,
        created,
        ready,
        created,
        0,
        0,
        0,
        new Pod.Requests(Map.of(), List.of()),
        null,
        null);
  }

  static List<Pod> ready(String owner, int count) {
    return IntStream.range(0, count)
        .mapToObj(n -> pod(owner + "-" + n, owner, true, LONG_AGO, null))
        .toList();
  }

  /** A budget from a rule such as "max 10%", "min 2" or "neither". */
  static PodDisruptionBudget.Builder budget(String rule) {
    var budget = PodDisruptionBudget.newBuilder();
    budget.getMetadataBuilder().setNamespace("ns").setName("web").setUid("uid").setGeneration(1);
    if (rule.startsWith("max")) {
      budget.getSpecBuilder().setMaxUnavailable(amount(rule.substring(4)));
    } else if (rule.startsWith("min")) {
      budget.getSpecBuilder().setMinAvailable(amount(rule.substring(4)));
    }
    return budget;
  }

  static Budget assess(
      PodDisruptionBudget budget, List<Pod> pods, Function<Owner, Backing> backings, Instant now) {
    Rule rule = Rule.of(budget.getSpec());
    return Budget.of(budget, rule, ExpectedPods.of(rule, pods, backings, true), Evicted.NONE, now);
  }

  static Function<Owner, Backing> scale(int replicas) {
    return _ -> new Backing.Scaled("deployment", replicas);
  }

  private static IntOrString amount(String text) {
    return text.endsWith("%")
        ? IntOrString.newBuilder().setType(1).setStrVal(text).build()
        : IntOrString.newBuilder().setType(0).setIntVal(Integer.parseInt(text)).build();
  }
}
