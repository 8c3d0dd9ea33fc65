package dev.ballast.network.explain;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Selector;
import dev.ballast.api.triage.Finding;
import dev.ballast.api.triage.Finding.Severity;
import dev.ballast.api.triage.RootCause;
import dev.ballast.api.triage.Triage;
import dev.ballast.network.service.Backend;
import dev.ballast.network.service.ServiceView;
import java.util.List;
import java.util.stream.Stream;

/** What a triage says of a Service: only why no traffic reaches its pods at all. */
record ServiceFindings(Triage triage) {
  List<Finding> of(ServiceView service, ServiceDiagnosis diagnosis) {
    String namespace = service.metadata().namespace();
    List<RootCause> causes;
    if (diagnosis.pods().isEmpty()) {
      causes =
          hasWorkload(namespace, service.selector())
              ? List.of()
              : List.of(unmatched(namespace, service.selector()));
    } else if (!diagnosis.hasReadyPod()) {
      causes = triage.causesInPods(namespace, service.selector());
    } else {
      causes = diagnosis.blockage().stream().toList();
    }
    return causes.stream()
        .map(cause ->
            new Finding(
                Severity.DOWN,
                ServiceView.KIND.type(),
                service.metadata(),
                "No ready endpoint",
                cause))
        .toList();
  }

  /**
   * Then the selector is right, and that workload is scaled to zero or has a finding of its own.
   */
  private boolean hasWorkload(String namespace, Selector selector) {
    Evidence evidence = triage.evidence();
    return Stream.of(
            evidence.list(Kinds.DEPLOYMENT, namespace).stream()
                .map(it -> it.getSpec().getTemplate()),
            evidence.list(Kinds.STATEFUL_SET, namespace).stream()
                .map(it -> it.getSpec().getTemplate()),
            evidence.list(Kinds.DAEMON_SET, namespace).stream()
                .map(it -> it.getSpec().getTemplate()),
            evidence.list(Kinds.REPLICATION_CONTROLLER, namespace).stream()
                .map(it -> it.getSpec().getTemplate()))
        .flatMap(templates -> templates)
        .anyMatch(template -> selector.matches(template.getMetadata().getLabelsMap()));
  }

  private RootCause unmatched(String namespace, Selector selector) {
    var labels =
        triage.evidence().list(Backend.KIND, namespace).stream()
            .map(pod -> pod.metadata().labels())
            .toList();
    String nearest =
        NearestLabels.to(selector, labels)
            .map(it -> "The nearest labels are " + it)
            .orElse("No pod's labels come near");
    return RootCause.of(
        "Its selector " + selector + " matches no pod. " + nearest,
        "kubectl get pods --show-labels -n " + namespace);
  }
}
