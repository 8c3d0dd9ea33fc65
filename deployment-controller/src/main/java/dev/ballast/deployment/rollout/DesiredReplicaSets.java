package dev.ballast.deployment.rollout;

import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1.PodTemplateSpec;
import io.kubernetes.client.proto.V1Apps.Deployment;
import io.kubernetes.client.proto.V1Apps.DeploymentSpec;
import io.kubernetes.client.proto.V1Apps.ReplicaSet;
import io.kubernetes.client.proto.V1Apps.ReplicaSetSpec;
import java.util.Map;

/** What a Deployment's ReplicaSets should look like. A set that is right is returned as it is. */
final class DesiredReplicaSets {
  private static final int LONGEST_NAME = 253;

  private DesiredReplicaSets() {}

  /** A new set for the Deployment's template. */
  static ReplicaSet first(Rollout rollout, int size) {
    Deployment deployment = rollout.deployment();
    DeploymentSpec spec = deployment.getSpec();
    String hash = Templates.hash(spec.getTemplate(), deployment.getStatus().getCollisionCount());
    PodTemplateSpec.Builder template = spec.getTemplate().toBuilder();
    template.getMetadataBuilder().putLabels(Templates.HASH_LABEL, hash);
    Metadata owner = Metadata.of(deployment.getMetadata());
    ReplicaSet set =
        ReplicaSet.newBuilder()
            .setMetadata(
                ObjectMeta.newBuilder()
                    .setNamespace(owner.namespace())
                    .setName(name(owner.name(), hash))
                    .putAllLabels(template.getMetadata().getLabelsMap())
                    .addOwnerReferences(Owner.controller(Kinds.DEPLOYMENT.type(), owner).toModel()))
            .setSpec(
                ReplicaSetSpec.newBuilder()
                    .setSelector(
                        spec.getSelector().toBuilder().putMatchLabels(Templates.HASH_LABEL, hash))
                    .setTemplate(template))
            .build();
    return sized(current(set, rollout), rollout, size);
  }

  /** The set as the current one: the highest revision, with the Deployment's annotations. */
  static ReplicaSet current(ReplicaSet set, Rollout rollout) {
    ObjectMeta metadata = set.getMetadata();
    Map<String, String> annotations = Annotations.copied(rollout.deployment().getMetadata());
    long revision = Annotations.revision(metadata);
    long next = rollout.nextRevision();
    if (revision < next) {
      annotations.put(Annotations.REVISION, Long.toString(next));
      if (revision > 0) {
        String history = metadata.getAnnotationsOrDefault(Annotations.HISTORY, "");
        annotations.put(Annotations.HISTORY, Annotations.appended(history, revision));
      }
    }
    int minReadySeconds = rollout.deployment().getSpec().getMinReadySeconds();
    if (set.getSpec().getMinReadySeconds() == minReadySeconds
        && metadata.getAnnotationsMap().entrySet().containsAll(annotations.entrySet())) {
      return set;
    }
    return set.toBuilder()
        .setMetadata(metadata.toBuilder().putAllAnnotations(annotations))
        .setSpec(set.getSpec().toBuilder().setMinReadySeconds(minReadySeconds))
        .build();
  }

  /** The set at {@code size}, with a record of the count that this size is meant for. */
  static ReplicaSet sized(ReplicaSet set, Rollout rollout, int size) {
    int replicas = rollout.replicas();
    return set.toBuilder()
        .setMetadata(
            set.getMetadata().toBuilder()
                .putAnnotations(Annotations.DESIRED_REPLICAS, Integer.toString(replicas))
                .putAnnotations(
                    Annotations.MAX_REPLICAS,
                    Integer.toString(replicas + rollout.bounds().surge())))
        .setSpec(set.getSpec().toBuilder().setReplicas(size))
        .build();
  }

  private static String name(String deployment, String hash) {
    String prefix =
        deployment.substring(0, Math.min(deployment.length(), LONGEST_NAME - hash.length() - 1));
    // No part of a name may start with a dash.
    return (prefix.endsWith(".") ? prefix.substring(0, prefix.length() - 1) : prefix) + "-" + hash;
  }
}
