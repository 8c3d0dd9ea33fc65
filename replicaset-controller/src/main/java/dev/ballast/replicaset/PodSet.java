package dev.ballast.replicaset;

import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Selector;
import dev.ballast.api.workload.ReplicasAuthor;
import dev.ballast.support.PodTemplates;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1;
import java.util.List;
import java.util.Optional;

/** A ReplicaSet or a ReplicationController. */
record PodSet(
    ResourceType type,
    Metadata metadata,
    ObjectMeta wholeMetadata,
    int replicas,
    int minReadySeconds,
    Selector selector,
    V1.PodTemplateSpec template,
    SetStatus status) {

  private static final List<ResourceType> ROLLOUT_KINDS =
      List.of(
          Kinds.DEPLOYMENT.type(),
          new ResourceType(
              "apps.openshift.io", "v1", "DeploymentConfig", "deploymentconfigs", true));

  /** The kind of the Deployment or DeploymentConfig that controls this set, if one does. */
  Optional<ResourceType> rolloutKind() {
    return metadata
        .controller()
        .flatMap(owner -> ROLLOUT_KINDS.stream().filter(owner::is).findFirst());
  }

  /** Whether it has a size at which a rollout leaves a set: none, or all of its Deployment's. */
  boolean hasFinalSize() {
    String desired =
        wholeMetadata.getAnnotationsOrDefault("deployment.kubernetes.io/desired-replicas", "");
    return replicas == 0 || desired.equals(String.valueOf(replicas));
  }

  Optional<ReplicasAuthor> author() {
    return ReplicasAuthor.of(wholeMetadata);
  }

  V1.Pod newPod() {
    return PodTemplates.newPod(type, metadata, template).build();
  }
}
