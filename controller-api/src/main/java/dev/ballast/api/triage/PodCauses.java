package dev.ballast.api.triage;

import dev.ballast.api.object.Key;
import io.kubernetes.client.proto.V1.PodCondition;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Why a pod does not work, from its node, its claims, its containers and its events. */
record PodCauses(Surroundings around, Instant now) {
  /** A pod that shows no fault may take this long to start or to stop. */
  static final Duration GRACE = Duration.ofMinutes(2);

  /** Pods of one workload that have the same {@code reason} are told once. */
  record Fault(String reason, RootCause cause) {
    Fault(RootCause shared) {
      this(shared.source(), shared);
    }
  }

  /**
   * Failed pods pile up, so one counts only while pods are lacking, and until a newer one has
   * worked.
   */
  List<RootCause> ofWorkload(List<PodFacts> pods, int wanted) {
    boolean lacking =
        pods.stream().filter(pod -> pod.isActive() && pod.ready()).count() < wanted
            || pods.stream().anyMatch(pod -> pod.isActive() && !pod.ready());
    Optional<PodFacts> failure =
        pods.stream()
            .filter(pod -> lacking && (pod.isFinished() || pod.ready()))
            .max(
                Comparator.comparing((PodFacts pod) -> pod.metadata().created())
                    .thenComparing(PodFacts::hasFailed)
                    .thenComparing(PodFacts::name))
            .filter(PodFacts::hasFailed);
    return of(Stream.concat(pods.stream().filter(pod -> !pod.isFinished()), failure.stream()));
  }

  /** One cause for each reason, from the first pod by name that has it. */
  List<RootCause> of(Stream<PodFacts> pods) {
    Map<String, RootCause> causes = new LinkedHashMap<>();
    pods.sorted(Comparator.comparing(PodFacts::ready).thenComparing(PodFacts::name))
        .flatMap(pod -> of(pod).stream())
        .forEach(fault -> causes.putIfAbsent(fault.reason(), fault.cause()));
    return List.copyOf(causes.values());
  }

  /** Empty if it works, has succeeded, or is only starting or stopping. */
  Optional<Fault> of(PodFacts pod) {
    var containers = new ContainerCauses(pod, () -> around.warningsAbout(pod.metadata()), now);
    if (pod.isFinished()) {
      return pod.hasFailed() ? Optional.of(containers.failure()) : Optional.empty();
    }
    if (pod.ready() && !pod.metadata().isDeleting()) {
      return containers.restarts();
    }
    if (pod.metadata().isDeleting()) {
      return lostNode(pod).or(() -> stuckTerminating(pod));
    }
    return lostNode(pod)
        .or(() -> unscheduled(pod))
        .or(containers::trouble)
        .or(() -> unexplained(pod));
  }

  private Optional<Fault> lostNode(PodFacts pod) {
    if (pod.node().isEmpty()) {
      return Optional.empty();
    }
    Optional<RootCause> loss =
        around.node(pod.node()).flatMap(node -> node.loss(List.of(pod), now));
    if (around.mayRead(NodeFacts.KIND)) {
      return loss.map(Fault::new);
    }
    // Without nodes there is only the event, which a later word of the kubelet outdates.
    return around.warningsAbout(pod.metadata()).stream()
        .findFirst()
        .filter(it -> it.reason().equals("NodeNotReady"))
        .map(it ->
            new Fault(
                NodeFacts.cause(
                    pod.node(), "was reported not ready " + Words.span(it.time(), now) + " ago")));
  }

  private Optional<Fault> stuckTerminating(PodFacts pod) {
    List<String> finalizers = pod.metadata().finalizers();
    return Optional.ofNullable(pod.metadata().deleted())
        .filter(due -> due.plus(GRACE).isBefore(now))
        .map(due ->
            described(
                pod,
                "terminating",
                "has been terminating for "
                    + Words.span(due, now)
                    + " past its grace period"
                    + (finalizers.isEmpty()
                        ? ""
                        : ", and has the finalizers " + String.join(", ", finalizers))));
  }

  private Optional<Fault> unscheduled(PodFacts pod) {
    PodCondition scheduling = pod.scheduling();
    if (!pod.phase().equals("Pending")) {
      return Optional.empty();
    }
    return pod.claims().stream()
        .flatMap(claim ->
            new ClaimCauses(around, now).of(new Key(pod.metadata().namespace(), claim)).stream())
        .findFirst()
        .map(Fault::new)
        .or(() ->
            Optional.ofNullable(scheduling)
                .map(it ->
                    described(
                        pod,
                        it.getReason(),
                        Words.saying("is " + it.getReason(), it.getMessage()))));
  }

  private Optional<Fault> unexplained(PodFacts pod) {
    if (pod.since().plus(GRACE).isAfter(now)) {
      return Optional.empty();
    }
    String lasting = " for " + Words.span(pod.since(), now);
    ContainerFacts container = pod.container();
    if (container == null && !pod.unmetGates().isEmpty() && pod.phase().equals("Running")) {
      return Optional.of(
          described(
              pod,
              "gate",
              "has waited"
                  + lasting
                  + " for its readiness gate "
                  + String.join(", ", pod.unmetGates())));
    }
    if (container != null && container.init() && container.waiting().isEmpty()) {
      return Optional.of(
          new Fault(
              "init",
              RootCause.of(
                  "Pod "
                      + pod.name()
                      + " has waited"
                      + lasting
                      + " for its init container "
                      + container.name(),
                  Words.kubectl("logs -c " + container.name(), pod.metadata().key()))));
    }
    if (pod.node().isEmpty() && pod.phase().equals("Pending")) {
      return Optional.of(
          new Fault(
              new RootCause(
                  "scheduler",
                  "No scheduler has looked at pod " + pod.name() + lasting,
                  "Check that the pod's scheduler runs")));
    }
    return Optional.of(
        described(pod, "unready", "has not been ready" + lasting + ", and no event says why"));
  }

  static Fault described(PodFacts pod, String reason, String state) {
    return new Fault(
        reason,
        RootCause.of(
            "Pod " + pod.name() + " " + state,
            Words.kubectl("describe pod", pod.metadata().key())));
  }
}
