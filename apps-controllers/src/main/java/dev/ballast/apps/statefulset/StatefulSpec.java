package dev.ballast.apps.statefulset;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Selector;
import dev.ballast.api.workload.IntOrPercent;
import dev.ballast.support.ControllerRevisions;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import io.kubernetes.client.proto.V1Apps.StatefulSet;
import io.kubernetes.client.proto.V1Apps.StatefulSetStatus;
import java.util.List;

/** What a StatefulSet asks for. */
record StatefulSpec(StatefulSet object, Metadata metadata, Selector selector) {
  static final String REPLACE_STUCK_PODS = "ballast.dev/replace-stuck-pods";

  static StatefulSpec of(StatefulSet set) {
    return new StatefulSpec(
        set, Metadata.of(set.getMetadata()), Selector.of(set.getSpec().getSelector()));
  }

  int replicas() {
    return object.getSpec().getReplicas();
  }

  /** The first ordinal. */
  int start() {
    return object.getSpec().getOrdinals().getStart();
  }

  /** The last ordinal, which is below the first if there are no replicas. */
  int last() {
    return Math.clamp((long) start() + replicas() - 1, -1, Integer.MAX_VALUE);
  }

  boolean wants(int ordinal) {
    return ordinal >= start() && ordinal <= last();
  }

  Ordinal ordinal(int index) {
    return new Ordinal(metadata.name(), index);
  }

  Key key(String name) {
    return new Key(metadata.namespace(), name);
  }

  boolean isOrdered() {
    return !object.getSpec().getPodManagementPolicy().equals("Parallel");
  }

  int minReadySeconds() {
    return object.getSpec().getMinReadySeconds();
  }

  String strategy() {
    return object.getSpec().getUpdateStrategy().getType();
  }

  boolean rolls() {
    return strategy().equals("RollingUpdate");
  }

  /** How many pods, counted from the first ordinal, an update leaves alone. */
  int partition() {
    return object.getSpec().getUpdateStrategy().getRollingUpdate().getPartition();
  }

  /** Whether {@code status.currentReplicas} decides which revision a new pod gets. */
  boolean rollsByStatus() {
    return rolls() && !object.getSpec().getUpdateStrategy().hasRollingUpdate();
  }

  int maxUnavailable() {
    var rolling = object.getSpec().getUpdateStrategy().getRollingUpdate();
    return rolling.hasMaxUnavailable()
        ? Math.max(1, IntOrPercent.of(rolling.getMaxUnavailable()).roundedDown(replicas()))
        : 1;
  }

  boolean replacesStuckPods() {
    return object.getMetadata().getAnnotationsOrDefault(REPLACE_STUCK_PODS, "").equals("true");
  }

  List<PersistentVolumeClaim> claimTemplates() {
    return object.getSpec().getVolumeClaimTemplatesList();
  }

  boolean isObserved() {
    return object.getStatus().getObservedGeneration() == metadata.generation();
  }

  ControllerRevisions.Subject asSubject() {
    StatefulSetStatus status = object.getStatus();
    return new ControllerRevisions.Subject(
        metadata,
        selector,
        object.getSpec().getTemplate(),
        status.getCollisionCount(),
        isObserved() ? status.getUpdateRevision() : "");
  }
}
