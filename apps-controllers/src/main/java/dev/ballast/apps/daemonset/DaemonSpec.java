package dev.ballast.apps.daemonset;

import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Selector;
import dev.ballast.api.workload.Bounds;
import dev.ballast.api.workload.IntOrPercent;
import dev.ballast.support.PodTemplates;
import dev.ballast.support.Revision;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.PodTemplateSpec;
import io.kubernetes.client.proto.V1Apps.DaemonSet;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What one generation of a DaemonSet asks for.
 *
 * @param hash the label of the pods that are made now
 * @param hashes it, and those of older revisions that mean the same
 * @param templateGeneration the server's count of the template's changes; may be empty
 * @param maxSurge zero unless it rolls
 */
record DaemonSpec(
    Metadata metadata,
    Selector selector,
    PodTemplateSpec template,
    Placement placement,
    String hash,
    Set<String> hashes,
    String templateGeneration,
    int minReadySeconds,
    boolean rolls,
    IntOrPercent maxSurge,
    IntOrPercent maxUnavailable) {
  private static final String GENERATION_ANNOTATION = "deprecated.daemonset.template.generation";
  private static final String GENERATION_LABEL = "pod-template-generation";

  /** {@code hashes} ends with the latest revision's. */
  static DaemonSpec of(DaemonSet set, List<String> hashes) {
    var spec = set.getSpec();
    boolean rolls = spec.getUpdateStrategy().getType().equals("RollingUpdate");
    var rolling = spec.getUpdateStrategy().getRollingUpdate();
    return new DaemonSpec(
        Metadata.of(set.getMetadata()),
        Selector.of(spec.getSelector()),
        spec.getTemplate(),
        Placement.of(spec.getTemplate().getSpec()),
        hashes.getLast(),
        Set.copyOf(hashes),
        set.getMetadata().getAnnotationsOrDefault(GENERATION_ANNOTATION, ""),
        spec.getMinReadySeconds(),
        rolls,
        rolls ? IntOrPercent.of(rolling.getMaxSurge()) : new IntOrPercent(0, false),
        IntOrPercent.of(rolling.getMaxUnavailable()));
  }

  /** What pods of this revision have as their label. */
  static String hashOf(Revision revision) {
    return revision.metadata().labels().getOrDefault(Revision.POD_LABEL, revision.name());
  }

  /** Whether it still describes {@code set}, whose revisions have these hashes. */
  boolean describes(ObjectMeta set, List<String> latest) {
    return isOf(set) && hash.equals(latest.getLast()) && hashes.equals(Set.copyOf(latest));
  }

  /** Whether it was read from this very generation of {@code set}. */
  boolean isOf(ObjectMeta set) {
    return metadata.uid().equals(set.getUid()) && metadata.generation() == set.getGeneration();
  }

  boolean owns(DaemonPod pod) {
    return pod.metadata().controller().filter(it -> it.uid().equals(metadata.uid())).isPresent()
        && selector.matches(pod.metadata().labels());
  }

  boolean surges() {
    return maxSurge.value() > 0;
  }

  /** Both bounds round up. If both come to nothing, one node at a time may go without. */
  Bounds bounds(int desired) {
    int surge = maxSurge.roundedUp(desired);
    int unavailable = maxUnavailable.roundedUp(desired);
    return new Bounds(surge, desired > 0 && surge == 0 && unavailable == 0 ? 1 : unavailable);
  }

  boolean isUpdated(DaemonPod pod) {
    return hashes.contains(pod.hash())
        || (!templateGeneration.isEmpty()
            && templateGeneration.equals(pod.metadata().labels().get(GENERATION_LABEL)));
  }

  boolean isAvailable(DaemonPod pod, Instant now) {
    return pod.isReady() && availableAfter(pod, now).isEmpty();
  }

  /** When a pod that is ready but young becomes available. */
  Optional<Instant> availableAfter(DaemonPod pod, Instant now) {
    return minReadySeconds == 0
        ? Optional.empty()
        : Optional.ofNullable(pod.readySince())
            .map(it -> it.plusSeconds(minReadySeconds))
            .filter(now::isBefore);
  }

  V1.Pod podFor(String node) {
    V1.Pod.Builder pod =
        PodTemplates.newPod(Kinds.DAEMON_SET.type(), metadata, template)
            .setSpec(placement.on(node));
    pod.getMetadataBuilder().putLabels(Revision.POD_LABEL, hash);
    if (!templateGeneration.isEmpty()) {
      pod.getMetadataBuilder().putLabels(GENERATION_LABEL, templateGeneration);
    }
    return pod.build();
  }
}
