package dev.ballast.apps.statefulset;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.support.Revision;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The pod and the claims of one ordinal. */
final class DesiredObjects {
  private DesiredObjects() {}

  /** The pod, as JSON, because a revision may have fields that no model knows. */
  static Json pod(StatefulSpec set, Ordinal ordinal, String revision, Json template) {
    Map<String, String> labels = new HashMap<>(template.at("metadata", "labels").texts());
    labels.putAll(ordinal.labels());
    labels.put(Revision.POD_LABEL, revision);
    Json metadata =
        Json.EMPTY
            .with("namespace", set.metadata().namespace())
            .with("name", ordinal.podName())
            .with("generateName", ordinal.set() + "-")
            .with("labels", labels)
            .with("annotations", template.at("metadata", "annotations"))
            .with("finalizers", template.at("metadata", "finalizers"))
            .with(
                "ownerReferences",
                List.of(Owner.controller(Kinds.STATEFUL_SET.type(), set.metadata())));
    Json spec =
        template
            .at("spec")
            .with("hostname", ordinal.podName())
            .with("subdomain", set.object().getSpec().getServiceName())
            .with("volumes", volumes(set, ordinal, template.at("spec", "volumes").list()));
    return Json.EMPTY.with("metadata", metadata).with("spec", spec);
  }

  static PersistentVolumeClaim claim(
      StatefulSpec set, Ordinal ordinal, PersistentVolumeClaim template) {
    PersistentVolumeClaim.Builder claim = template.toBuilder().clearStatus();
    claim
        .getMetadataBuilder()
        .setNamespace(set.metadata().namespace())
        .setName(ordinal.claimName(template))
        .putAllLabels(set.object().getSpec().getSelector().getMatchLabelsMap());
    return withOwners(
        claim, Retention.of(set).ownersOfNew(Metadata.of(claim.getMetadata()).owners()));
  }

  /** The claim with exactly these owners. References that stay are left as they were written. */
  static PersistentVolumeClaim withOwners(PersistentVolumeClaim.Builder claim, List<Owner> owners) {
    ObjectMeta before = claim.getMetadata();
    List<Owner> old = Metadata.of(before).owners();
    ObjectMeta.Builder metadata = before.toBuilder().clearOwnerReferences();
    for (Owner owner : owners) {
      int index = old.indexOf(owner);
      metadata.addOwnerReferences(index < 0 ? owner.toModel() : before.getOwnerReferences(index));
    }
    return claim.setMetadata(metadata).build();
  }

  private static Collection<Json> volumes(StatefulSpec set, Ordinal ordinal, List<Json> own) {
    Map<String, Json> byName = new LinkedHashMap<>();
    for (PersistentVolumeClaim template : set.claimTemplates()) {
      String name = template.getMetadata().getName();
      var source = Map.of("claimName", ordinal.claimName(template));
      byName.put(name, Json.of(Map.of("name", name, "persistentVolumeClaim", source)));
    }
    own.forEach(volume -> byName.putIfAbsent(volume.at("name").text(), volume));
    return byName.values();
  }
}
