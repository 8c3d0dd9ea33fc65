package dev.ballast.policy.quota;

import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import io.kubernetes.client.proto.V1;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What a pod costs a quota, and the scopes that select it. */
final class PodCharges {
  static final Kind<Charge> KIND = Kinds.WHOLE_POD.projectedWith(PodCharges::of);

  private static final Set<String> YES = Set.of("true");

  private PodCharges() {}

  static Charge of(Metadata metadata, V1.Pod pod) {
    Map<String, Amount> amounts = new HashMap<>();
    String phase = pod.getStatus().getPhase();
    if (phase.equals("Succeeded") || phase.equals("Failed")) {
      return Charge.of(metadata, amounts, scopes(pod), null);
    }
    amounts.put("pods", Amount.ONE);
    PodResources.requests(pod).forEach((name, amount) -> amounts.put("requests." + name, amount));
    PodResources.limits(pod).forEach((name, amount) -> amounts.put("limits." + name, amount));
    // A pod that is stuck on a lost node must not keep its replacement out.
    Instant deleted = metadata.deleted();
    Instant until =
        deleted != null && pod.getMetadata().hasDeletionGracePeriodSeconds()
            ? deleted.plusSeconds(
                Math.clamp(pod.getMetadata().getDeletionGracePeriodSeconds(), 0, Integer.MAX_VALUE))
            : null;
    return Charge.of(metadata, amounts, scopes(pod), until);
  }

  private static Map<String, Set<String>> scopes(V1.Pod pod) {
    V1.PodSpec spec = pod.getSpec();
    String priority = spec.getPriorityClassName();
    return Map.of(
        spec.hasActiveDeadlineSeconds() ? "Terminating" : "NotTerminating",
        YES,
        pod.getStatus().getQosClass().equals("BestEffort") ? "BestEffort" : "NotBestEffort",
        YES,
        "PriorityClass",
        priority.isEmpty() ? Set.of() : Set.of(priority),
        "CrossNamespacePodAffinity",
        spec.hasAffinity() && crossesNamespaces(spec.getAffinity()) ? YES : Set.of());
  }

  private static boolean crossesNamespaces(V1.Affinity affinity) {
    V1.PodAffinity near = affinity.getPodAffinity();
    V1.PodAntiAffinity far = affinity.getPodAntiAffinity();
    return Stream.concat(
            Stream.of(
                    near.getRequiredDuringSchedulingIgnoredDuringExecutionList(),
                    far.getRequiredDuringSchedulingIgnoredDuringExecutionList())
                .flatMap(List::stream),
            Stream.of(
                    near.getPreferredDuringSchedulingIgnoredDuringExecutionList(),
                    far.getPreferredDuringSchedulingIgnoredDuringExecutionList())
                .flatMap(List::stream)
                .map(V1.WeightedPodAffinityTerm::getPodAffinityTerm))
        .anyMatch(term -> term.getNamespacesCount() > 0 || term.hasNamespaceSelector());
  }
}
