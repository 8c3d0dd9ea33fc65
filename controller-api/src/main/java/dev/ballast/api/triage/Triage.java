package dev.ballast.api.triage;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Selector;
import dev.ballast.api.triage.Finding.Severity;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * One run of {@code ballast explain}, as an explainer's {@code triage} sees it: which objects were
 * asked about, and the chains of causes that all kinds share.
 */
public final class Triage {
  final Surroundings around;
  final PodCauses pods;
  final ManagerCause manager;
  private final Evidence evidence;
  private final Key scope;
  private final Selector selector;
  private final Instant now;

  /**
   * Looks at the objects that match {@code selector}.
   *
   * @param scope their namespace and name; either may be empty for all
   */
  public Triage(Evidence evidence, Key scope, Selector selector, Instant now) {
    this.evidence = evidence;
    this.scope = scope;
    this.selector = selector;
    this.now = now;
    around = new Surroundings(evidence);
    pods = new PodCauses(around, now);
    manager = new ManagerCause(evidence, now);
  }

  /**
   * Reads anything else. It lists each kind once for the whole run, so ask freely for each object.
   */
  public Evidence evidence() {
    return evidence;
  }

  /** Whether one object was asked about by name. It is then reported even if it is only history. */
  public boolean isOfOneObject() {
    return !scope.name().isEmpty();
  }

  /** The time of the run. */
  public Instant now() {
    return now;
  }

  /** What {@code check} finds in each object of {@code kind} that was asked about. */
  public <T> List<Finding> each(Kind<T> kind, Function<T, List<Finding>> check) {
    List<T> subjects =
        scope.name().isEmpty()
            ? evidence.list(kind, kind.type().namespaced() ? scope.namespace() : "")
            : evidence.get(kind, scope).stream().toList();
    return subjects.stream()
        .filter(it -> selector.matches(kind.metadata(it).labels()))
        .flatMap(it -> check.apply(it).stream())
        .toList();
  }

  /**
   * Begins the check of an object that keeps pods.
   *
   * @param available by its own status, for a user who may not read pods
   */
  public WorkloadCheck workload(ResourceType type, Metadata workload, int wanted, int available) {
    return new WorkloadCheck(this, type, workload, wanted, available);
  }

  /** Why those pods do not work that match a selector and have not finished. */
  public List<RootCause> causesInPods(String namespace, Selector selector) {
    return pods.of(
        evidence.list(PodFacts.KIND.labelled(selector), namespace).stream()
            .filter(pod -> !pod.isFinished()));
  }

  /** Why the pods of a set of size {@code wanted} do not work. */
  public List<RootCause> causesInPodsOf(Metadata set, int wanted) {
    return pods.ofWorkload(around.podsOf(set), wanted);
  }

  /** Why a claim cannot be mounted, if it cannot. */
  public Optional<RootCause> causeInClaim(Key claim) {
    return new ClaimCauses(around, now).of(claim);
  }

  /**
   * The findings about the pods that were asked about. An owner's finished pods are its history,
   * and are left out.
   */
  public List<Finding> podFindings() {
    return each(
        PodFacts.KIND,
        pod ->
            pod.isFinished() && pod.metadata().controller().isPresent() && !isOfOneObject()
                ? List.of()
                : pods.of(pod).map(fault -> finding(pod, fault.cause())).stream().toList());
  }

  private static Finding finding(PodFacts pod, RootCause cause) {
    boolean shouldWork = pod.isActive() && !pod.ready();
    String state =
        pod.metadata().isDeleting()
            ? "Terminating"
            : pod.phase() + (pod.ready() || pod.isFinished() ? "" : ", and not ready");
    return new Finding(
        shouldWork ? Severity.DOWN : Severity.WARNING,
        Kinds.POD.type(),
        pod.metadata(),
        state,
        cause);
  }

  /** The findings about the nodes that were asked about. */
  public List<Finding> nodeFindings() {
    return each(
        NodeFacts.KIND,
        node -> {
          if (node.unready() != null) {
            return node
                .loss(around.podsOn(node.metadata().name()), now)
                .map(cause ->
                    new Finding(
                        Severity.DOWN, Kinds.NODE.type(), node.metadata(), "Not ready", cause))
                .stream()
                .toList();
          }
          return node.pressures().stream()
              .limit(1)
              .map(_ ->
                  new Finding(
                      Severity.DEGRADED,
                      Kinds.NODE.type(),
                      node.metadata(),
                      "It takes no new pods",
                      NodeFacts.cause(
                          node.metadata().name(),
                          "reports " + String.join("; ", node.pressures()))))
              .toList();
        });
  }
}
