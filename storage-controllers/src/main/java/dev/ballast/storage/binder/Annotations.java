package dev.ballast.storage.binder;

import io.kubernetes.client.proto.V1.PersistentVolumeClaim;

/** The annotations through which the binder, the scheduler and provisioners work together. */
final class Annotations {
  static final String BIND_COMPLETED = "pv.kubernetes.io/bind-completed";
  static final String BOUND_BY_CONTROLLER = "pv.kubernetes.io/bound-by-controller";
  static final String PROVISIONED_BY = "pv.kubernetes.io/provisioned-by";
  static final String MIGRATED_TO = "pv.kubernetes.io/migrated-to";
  static final String PROVISIONER = "volume.kubernetes.io/storage-provisioner";
  static final String BETA_PROVISIONER = "volume.beta.kubernetes.io/storage-provisioner";
  static final String SELECTED_NODE = "volume.kubernetes.io/selected-node";
  static final String BETA_CLASS = "volume.beta.kubernetes.io/storage-class";
  static final String PRE_RESIZE_CAPACITY = "volume.alpha.kubernetes.io/pre-resize-capacity";

  /** Begins the name of each provisioner that is, or was, part of Kubernetes. */
  static final String IN_TREE = "kubernetes.io/";

  private Annotations() {}

  static String classOf(PersistentVolumeClaim claim) {
    return claim
        .getMetadata()
        .getAnnotationsOrDefault(BETA_CLASS, claim.getSpec().getStorageClassName());
  }

  static boolean isBindCompleted(PersistentVolumeClaim claim) {
    return claim.getMetadata().containsAnnotations(BIND_COMPLETED);
  }
}
