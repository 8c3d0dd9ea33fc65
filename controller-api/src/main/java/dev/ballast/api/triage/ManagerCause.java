package dev.ballast.api.triage;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.object.Kinds;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;

/** What can be said when no controller has done its part. */
record ManagerCause(Evidence evidence, Instant now) {
  private static final String NAMESPACE = "kube-system";
  private static final Set<String> LEASES = Set.of("kube-controller-manager", "ballast");

  /** Generous, since the Lease's times are by another machine's clock. */
  private static final Duration LAPSED = Duration.ofMinutes(1);

  /** For objects whose latest change nobody has observed. */
  RootCause unobserved() {
    return lapsed().orElse(cause("No controller has acted on the latest change"));
  }

  /** Present if there is a manager's Lease, and none has been renewed lately. */
  Optional<RootCause> lapsed() {
    return evidence.list(Kinds.LEASE.where("metadata.namespace", NAMESPACE), NAMESPACE).stream()
        .filter(lease -> LEASES.contains(lease.getMetadata().getName()))
        .map(lease -> Instant.ofEpochSecond(lease.getSpec().getRenewTime().getSeconds()))
        .max(Comparator.naturalOrder())
        .filter(renewed -> renewed.plus(LAPSED).isBefore(now))
        .map(renewed ->
            cause("No controller-manager has renewed its Lease for " + Words.span(renewed, now)));
  }

  private static RootCause cause(String text) {
    return new RootCause(
        "manager",
        text,
        "Check that a controller-manager runs: kubectl get leases,pods -n " + NAMESPACE);
  }
}
