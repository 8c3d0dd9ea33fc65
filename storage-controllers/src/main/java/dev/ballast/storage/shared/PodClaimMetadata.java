package dev.ballast.storage.shared;

import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import io.kubernetes.client.proto.Meta.ObjectMeta;

/** The metadata of a claim that is made for one pod, and goes with it. */
public final class PodClaimMetadata {
  private PodClaimMetadata() {}

  /** The template's labels and annotations, with the pod as controller. It has no name yet. */
  public static ObjectMeta.Builder from(ObjectMeta template, Metadata pod) {
    return ObjectMeta.newBuilder()
        .setNamespace(pod.namespace())
        .putAllLabels(template.getLabelsMap())
        .putAllAnnotations(template.getAnnotationsMap())
        .addOwnerReferences(Owner.controller(Kinds.POD.type(), pod).toModel());
  }
}
