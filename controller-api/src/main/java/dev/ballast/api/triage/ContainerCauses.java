package dev.ballast.api.triage;

import dev.ballast.api.triage.PodCauses.Fault;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * What a pod's containers, and its kubelet's events, say about its trouble.
 *
 * @param warnings the pod's events, newest first, which are read only if they are needed
 */
record ContainerCauses(PodFacts pod, Supplier<List<Warning>> warnings, Instant now) {
  private static final Set<String> PULLING = Set.of("ImagePullBackOff", "ErrImagePull");

  /** These are about a state that is over, or only repeat what the container's state says. */
  private static final Set<String> ECHOES =
      Set.of(
          "FailedScheduling",
          "NodeNotReady",
          "BackOff",
          "DNSConfigForming",
          "FailedToRetrieveImagePullSecret");

  /** Why a pod that is not ready does not become so. */
  Optional<Fault> trouble() {
    ContainerFacts container = pod.container();
    if (container != null && container.isBlocked()) {
      return Optional.of(
          container.waiting().equals("CrashLoopBackOff")
              ? crash(container, "is in CrashLoopBackOff")
              : blocked(container));
    }
    if (container != null && !container.ready() && container.endedWithin(PodCauses.GRACE, now)) {
      return Optional.of(crash(container, "keeps ending"));
    }
    if (pod.phase().equals("Pending")) {
      return warning(it -> !ECHOES.contains(it.reason()))
          .map(it ->
              PodCauses.described(
                  pod,
                  it.reason(),
                  Words.saying("cannot start (" + it.reason() + ")", it.message())));
    }
    // A probe that failed before the pod was last ready is not why it is unready now.
    return warning(it ->
            it.reason().equals("Unhealthy") && !it.time().isBefore(pod.since().minusSeconds(30)))
        .map(it -> PodCauses.described(pod, "probe", Words.saying("is not ready", it.message())));
  }

  /** A pod that is ready, but only between restarts. A few in a long life are ordinary. */
  Optional<Fault> restarts() {
    return Optional.ofNullable(pod.container())
        .filter(it ->
            (it.restarts() >= 3 && it.endedWithin(Duration.ofHours(1), now))
                || (it.restarts() >= 10
                    && (it.end() == null || it.endedWithin(Duration.ofDays(1), now))))
        .map(it -> crash(it, "is ready"));
  }

  Fault failure() {
    ContainerFacts container = pod.container();
    return container != null && container.end() != null && pod.outcome().isEmpty()
        ? new Fault(
            "failed",
            RootCause.of(
                subject(container) + " ended with " + container.ending(),
                Words.kubectl("logs -c " + container.name(), pod.metadata().key())))
        : PodCauses.described(
            pod,
            "failed",
            Words.saying(
                "has failed" + (pod.node().isEmpty() ? "" : " on " + pod.node()), pod.outcome()));
  }

  private Fault blocked(ContainerFacts container) {
    boolean pulling = PULLING.contains(container.waiting());
    String message =
        (pulling
                ? warning(it -> it.message().startsWith("Failed to pull"))
                : Optional.<Warning>empty())
            .map(Warning::message)
            .orElse(container.message());
    return new Fault(
        pulling ? "pull" : container.waiting(),
        RootCause.of(
            Words.saying(subject(container) + " is in " + container.waiting(), message),
            Words.kubectl("describe pod", pod.metadata().key())));
  }

  private Fault crash(ContainerFacts container, String state) {
    String text =
        "%s %s, after %d restarts. It last ended with %s"
            .formatted(subject(container), state, container.restarts(), container.ending());
    if (container.wasOomKilled()) {
      return new Fault(
          "OOMKilled",
          RootCause.of(text, "Give it more memory, or make it need less: " + logs(container)));
    }
    String probe =
        warning(it ->
                it.message().startsWith("Liveness probe")
                    || it.message().startsWith("Startup probe"))
            .map(it -> ". " + Words.brief(it.message()))
            .orElse("");
    return new Fault("crash", RootCause.of(text + probe, logs(container)));
  }

  private String logs(ContainerFacts container) {
    return Words.kubectl("logs --previous -c " + container.name(), pod.metadata().key());
  }

  private String subject(ContainerFacts container) {
    return (container.init() ? "Init container " : "Container ")
        + container.name()
        + " of pod "
        + pod.name();
  }

  private Optional<Warning> warning(Predicate<Warning> test) {
    return warnings.get().stream().filter(test).findFirst();
  }
}
