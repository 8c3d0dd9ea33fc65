package dev.ballast.network.explain;

import com.google.common.collect.Sets;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.command.Explanation.Line;
import dev.ballast.api.triage.RootCause;
import dev.ballast.network.endpointslice.EndpointSlices;
import dev.ballast.network.service.Backend;
import dev.ballast.network.service.ServiceView;
import dev.ballast.network.slices.Slice;
import dev.ballast.network.slices.SliceEndpoints;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Sets a Service's pods beside its slices, and names the first thing that keeps traffic from them.
 *
 * @param slices all that carry its name, whoever manages them
 */
record ServiceDiagnosis(ServiceView service, List<Backend> pods, List<Slice> slices) {
  private static final int SHOWN = 10;

  private record Verdict(String text, String advice) {}

  Explanation explanation() {
    Verdict verdict = service.followsPods() ? ofPods() : ofHandWritten();
    List<Line> details = new ArrayList<>();
    if (service.followsPods()) {
      List<Line> idle =
          pods.stream()
              .flatMap(pod ->
                  whyIdle(pod).map(why -> Line.of(pod.metadata().name() + " " + why)).stream())
              .limit(SHOWN)
              .toList();
      details.add(new Line("Pods that match " + service.selector() + ": " + pods.size(), idle));
    }
    details.add(
        new Line(
            "EndpointSlices: " + slices.size(),
            slices.stream().limit(SHOWN).map(ServiceDiagnosis::describe).toList()));
    List<String> advice = verdict.advice().isEmpty() ? List.of() : List.of(verdict.advice());
    return new Explanation(verdict.text(), advice, details, Map.of());
  }

  boolean hasReadyPod() {
    return pods.stream().anyMatch(this::isReady);
  }

  /** Why ready pods get no traffic. Slices that merely lag behind the pods are no such thing. */
  Optional<RootCause> blockage() {
    boolean unlisted = slices.stream().allMatch(slice -> slice.ready() == 0);
    return (unlisted ? Optional.of(ofPods()) : missingPort())
        .filter(it -> !it.advice().isEmpty())
        .map(it -> RootCause.of(it.text().replaceFirst("\\.$", ""), it.advice()));
  }

  private Verdict ofHandWritten() {
    if (service.externalName()) {
      return new Verdict("It is an ExternalName: a DNS alias, which needs no endpoints.", "");
    }
    if (own().anyMatch(slice -> slice.size() > 0)) {
      return new Verdict(
          "It has no selector, but still sends traffic to the pods that it once selected.",
          "Delete its Endpoints and the EndpointSlices of "
              + EndpointSlices.MANAGER
              + ", or restore the selector.");
    }
    int ready = slices.stream().mapToInt(Slice::ready).sum();
    return ready > 0
        ? new Verdict("It has no selector. Ready endpoints that others provide: " + ready + ".", "")
        : new Verdict(
            "It has no selector and no ready endpoint.",
            "Give it a selector, or create an EndpointSlice or Endpoints for it. Endpoints count"
                + " only once endpointslice-mirroring-controller has copied them.");
  }

  private Verdict ofPods() {
    Set<String> serving =
        pods.stream()
            .filter(this::isReady)
            .map(pod -> pod.metadata().name())
            .collect(Collectors.toSet());
    Set<String> listed =
        own()
            .flatMap(slice -> slice.open().getEndpointsList().stream())
            .filter(SliceEndpoints::isReady)
            .map(endpoint -> endpoint.getTargetRef().getName())
            .collect(Collectors.toSet());
    if (!serving.equals(listed)) {
      return new Verdict(
          "Its EndpointSlices disagree with its pods: %d ready pods are missing, and %d are listed wrongly."
              .formatted(
                  Sets.difference(serving, listed).size(), Sets.difference(listed, serving).size()),
          "If this lasts, check that a manager runs endpointslice-controller and that the pods'"
              + " nodes exist, and read the events below.");
    }
    if (pods.isEmpty()) {
      return new Verdict(
          "It has no endpoints: no pod matches its selector.",
          "Compare " + service.selector() + " with kubectl get pods --show-labels.");
    }
    if (serving.isEmpty()) {
      return new Verdict(
          "It has no ready endpoint: none of its pods is ready.",
          "Ask ballast explain about the pods' workload.");
    }
    return missingPort()
        .orElse(
            new Verdict(
                "%d of its %d pods are ready and get its traffic."
                    .formatted(serving.size(), pods.size()),
                ""));
  }

  private Optional<Verdict> missingPort() {
    return service.targets().stream()
        .filter(target ->
            pods.stream().filter(this::isReady).noneMatch(pod -> target.on(pod).isPresent()))
        .findFirst()
        .map(target ->
            new Verdict(
                "No ready pod has a "
                    + target.port().protocol()
                    + " port named "
                    + target.containerPort()
                    + ".",
                "Name that port in the pods' containers, or correct the Service's targetPort."));
  }

  private boolean isReady(Backend pod) {
    return hasAddress(pod)
        && (service.publishesNotReady() || (pod.ready() && !pod.metadata().isDeleting()));
  }

  private boolean hasAddress(Backend pod) {
    return service.families().stream().anyMatch(family -> pod.ip(family).isPresent());
  }

  private Optional<String> whyIdle(Backend pod) {
    if (!hasAddress(pod)) {
      return Optional.of(
          "has no " + String.join(" or ", service.families()) + " address, or has finished");
    }
    if (!isReady(pod)) {
      return Optional.of(pod.metadata().isDeleting() ? "is terminating" : "is not ready");
    }
    return service.targets().stream()
        .filter(target -> target.on(pod).isEmpty())
        .findFirst()
        .map(target -> "has no port named " + target.containerPort());
  }

  private Stream<Slice> own() {
    return slices.stream().filter(slice -> managerOf(slice).equals(EndpointSlices.MANAGER));
  }

  private static String managerOf(Slice slice) {
    return slice.metadata().labels().getOrDefault(Slice.MANAGED_BY, "no controller");
  }

  private static Line describe(Slice slice) {
    return Line.of(
        "%s: %s, %d of %d ready, managed by %s"
            .formatted(
                slice.metadata().name(),
                slice.group().family(),
                slice.ready(),
                slice.size(),
                managerOf(slice)));
  }
}
