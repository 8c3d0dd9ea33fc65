package dev.ballast.apps.daemonset;

import dev.ballast.api.object.Described;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Pod;
import dev.ballast.api.object.Timestamps;
import dev.ballast.support.Conditions;
import dev.ballast.support.NodeSelectors;
import dev.ballast.support.Revision;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.PodSpec;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the controller needs of a pod. Of another controller's pod it keeps only the metadata.
 *
 * @param node the node that it is bound to, or else is meant for; may be empty
 * @param readySince null unless it is ready
 * @param nodeSelector kept only until it is ready, to tell why it is not
 */
record DaemonPod(
    Metadata metadata,
    String node,
    boolean bound,
    Pod.Phase phase,
    @Nullable Instant readySince,
    Map<String, String> nodeSelector)
    implements Described {
  static final Kind<DaemonPod> KIND = Kinds.WHOLE_POD.projectedWith(DaemonPod::of);

  /** Of several pods on a node, the first is kept, and is the one that the status counts. */
  static final Comparator<DaemonPod> SENIORITY =
      Comparator.comparing((DaemonPod pod) -> !pod.bound())
          .thenComparing(pod -> pod.metadata().created())
          .thenComparing(DaemonPod::name);

  static DaemonPod of(Metadata metadata, V1.Pod pod) {
    if (metadata.controller().filter(owner -> !owner.is(Kinds.DAEMON_SET.type())).isPresent()) {
      return new DaemonPod(metadata, "", false, Pod.Phase.UNKNOWN, null, Map.of());
    }
    Instant readySince =
        Conditions.find(pod.getStatus().getConditionsList(), "Ready")
            .filter(it -> it.getStatus().equals(Conditions.TRUE))
            .map(it -> Timestamps.read(it.getLastTransitionTime()))
            .orElse(null);
    Pod.Phase phase =
        switch (pod.getStatus().getPhase()) {
          case "Failed" -> Pod.Phase.FAILED;
          case "Succeeded" -> Pod.Phase.SUCCEEDED;
          case "Running" -> Pod.Phase.RUNNING;
          default -> Pod.Phase.PENDING;
        };
    PodSpec spec = pod.getSpec();
    return new DaemonPod(
        metadata,
        NodeSelectors.target(spec).intern(),
        !spec.getNodeName().isEmpty(),
        phase,
        readySince,
        readySince == null ? Map.copyOf(spec.getNodeSelectorMap()) : Map.of());
  }

  String name() {
    return metadata.name();
  }

  String hash() {
    return metadata.labels().getOrDefault(Revision.POD_LABEL, "");
  }

  boolean isReady() {
    return readySince != null;
  }

  boolean isFinished() {
    return phase == Pod.Phase.FAILED || phase == Pod.Phase.SUCCEEDED;
  }

  boolean isTerminating() {
    return metadata.isDeleting();
  }

  /** What its node selector asks for and the node lacks. Only admission can have added that. */
  List<String> unmetSelector(DaemonNode target) {
    return nodeSelector.entrySet().stream()
        .filter(label -> !target.metadata().labels().entrySet().contains(label))
        .map(label -> label.getKey() + "=" + label.getValue())
        .sorted()
        .toList();
  }
}
