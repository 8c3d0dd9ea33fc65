package dev.ballast.support;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.MapEntry;
import com.google.protobuf.Message;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.ResourceType;
import io.kubernetes.client.custom.Quantity;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.Resource;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.PodSpec;
import io.kubernetes.client.proto.V1.PodTemplateSpec;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Makes pods from templates, and compares templates. */
public final class PodTemplates {
  private static final int LONGEST_NAME = 253;

  private PodTemplates() {}

  /**
   * A pod that {@code owner} controls, with the template's labels, annotations, finalizers and
   * spec. Its name is to be generated from the owner's.
   */
  public static V1.Pod.Builder newPod(
      ResourceType ownerType, Metadata owner, PodTemplateSpec template) {
    ObjectMeta source = template.getMetadata();
    String name = owner.name();
    return V1.Pod.newBuilder()
        .setMetadata(
            ObjectMeta.newBuilder()
                .setNamespace(owner.namespace())
                .setGenerateName(name.length() < LONGEST_NAME ? name + "-" : name)
                .putAllLabels(source.getLabelsMap())
                .putAllAnnotations(source.getAnnotationsMap())
                .addAllFinalizers(source.getFinalizersList())
                .addOwnerReferences(Owner.controller(ownerType, owner).toModel()))
        .setSpec(template.getSpec());
  }

  /**
   * Equality of two templates from the server, as Kubernetes means it: quantities compare by their
   * values, and an empty struct differs from an absent one. A newer server's fields count.
   */
  public static boolean areEqual(PodTemplateSpec one, PodTemplateSpec other) {
    return haveEqualImages(one.getSpec(), other.getSpec())
        && one.getMetadata().equals(other.getMetadata())
        && same(one.getSpec(), other.getSpec())
        && one.getUnknownFields().equals(other.getUnknownFields());
  }

  // Most revisions differ in an image, which spares the rest of the comparison.
  private static boolean haveEqualImages(PodSpec one, PodSpec other) {
    boolean equal = one.getContainersCount() == other.getContainersCount();
    for (int i = 0; equal && i < one.getContainersCount(); i++) {
      equal = one.getContainers(i).getImage().equals(other.getContainers(i).getImage());
    }
    return equal;
  }

  // Reflection is slow, so it only descends into what differs, and stops at the first real change.
  private static boolean same(Object one, Object other) {
    if (one.equals(other)) {
      return true;
    }
    if (one instanceof Resource.Quantity a && other instanceof Resource.Quantity b) {
      return Quantity.fromString(a.getString())
              .getNumber()
              .compareTo(Quantity.fromString(b.getString()).getNumber())
          == 0;
    }
    return one instanceof Message a
        && other instanceof Message b
        && a.getUnknownFields().equals(b.getUnknownFields())
        && a.getDescriptorForType().getFields().stream().allMatch(field -> same(a, b, field));
  }

  private static boolean same(Message one, Message other, FieldDescriptor field) {
    if (!field.isRepeated()) {
      return one.hasField(field) == other.hasField(field)
          && same(one.getField(field), other.getField(field));
    }
    List<?> ours = items(one, field);
    List<?> theirs = items(other, field);
    return ours.size() == theirs.size()
        && IntStream.range(0, ours.size()).allMatch(i -> same(ours.get(i), theirs.get(i)));
  }

  private static List<?> items(Message message, FieldDescriptor field) {
    List<?> items = (List<?>) message.getField(field);
    return field.isMapField()
        ? items.stream()
            .sorted(Comparator.comparing(entry -> ((MapEntry<?, ?>) entry).getKey().toString()))
            .toList()
        : items;
  }
}
