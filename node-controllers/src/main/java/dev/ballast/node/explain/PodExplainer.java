package dev.ballast.node.explain;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.command.Explanation.Line;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.triage.Finding;
import dev.ballast.api.triage.Triage;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.ContainerStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Explains a pod: what its node, its claims and its containers make of it. */
public final class PodExplainer implements Explainer {
  @Override
  public ResourceType type() {
    return Kinds.POD.type();
  }

  @Override
  public List<String> shortNames() {
    return List.of("po");
  }

  @Override
  public Explanation explain(Evidence evidence, Key key, Instant now) {
    V1.Pod pod = evidence.require(Kinds.WHOLE_POD, key);
    Metadata metadata = Metadata.of(pod.getMetadata());
    List<ContainerStatus> containers = pod.getStatus().getContainerStatusesList();
    List<Line> details = new ArrayList<>();
    containers.forEach(it ->
        details.add(
            Line.of(
                "container %s, %s: %s, restarts: %d"
                    .formatted(
                        it.getName(),
                        it.getImage(),
                        it.getReady() ? "ready" : "not ready",
                        it.getRestartCount()))));
    details.add(
        Line.of(
            pod.getSpec().getNodeName().isEmpty()
                ? "It has no node"
                : "On node/" + pod.getSpec().getNodeName()));
    metadata
        .controller()
        .ifPresent(owner ->
            details.add(
                Line.of(
                    "Controlled by "
                        + owner.kind().toLowerCase(Locale.ROOT)
                        + "/"
                        + owner.name())));
    String verdict =
        "%s. %d/%d containers are ready"
            .formatted(
                metadata.isDeleting() ? "Terminating" : pod.getStatus().getPhase(),
                containers.stream().filter(ContainerStatus::getReady).count(),
                pod.getSpec().getContainersCount());
    return new Explanation(verdict, List.of(), details, metadata.labels());
  }

  @Override
  public List<Finding> triage(Triage triage) {
    return triage.podFindings();
  }
}
