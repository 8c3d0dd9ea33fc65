package dev.ballast.api.workload;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Timestamps;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a workload's {@code managedFields} say about its {@code spec.replicas}. */
record ManagedFields(List<Entry> entries) {
  private static final Set<String> BY_HAND = Set.of("kubectl-edit", "kubectl-patch");

  /** Tools that send nothing but manifests, by the names of their field managers. */
  private static final Set<String> MANIFEST_TOOLS =
      Set.of(
          "helm",
          "helm-controller",
          "kustomize-controller",
          "kubectl-client-side-apply",
          "kubectl-replace",
          "argocd-controller",
          "argocd-application-controller");

  /** What {@code kubectl apply} and Helm's library write, under whatever name. */
  private static final List<String> MANIFEST_MARKS =
      List.of(
          "\"f:kubectl.kubernetes.io/last-applied-configuration\"",
          "\"f:meta.helm.sh/release-name\"");

  /** One field manager's fields, as JSON text. */
  record Entry(String manager, String operation, String subresource, Instant time, String fields) {
    ReplicasAuthor author() {
      return new ReplicasAuthor(manager, subresource.equals("scale"), time);
    }

    boolean ownsReplicas() {
      return !subresource.equals("status")
          && fields.contains("\"f:replicas\"")
          && Json.parse(fields).at("f:spec", "f:replicas").exists();
    }

    boolean isApply() {
      return subresource.isEmpty() && operation.equals("Apply");
    }

    boolean isManifest() {
      return isApply()
          || (subresource.isEmpty()
              && !BY_HAND.contains(manager)
              && (MANIFEST_TOOLS.contains(manager)
                  || MANIFEST_MARKS.stream().anyMatch(fields::contains)));
    }
  }

  static ManagedFields of(ObjectMeta metadata) {
    return new ManagedFields(
        metadata.getManagedFieldsList().stream()
            .map(it ->
                new Entry(
                    it.getManager(),
                    it.getOperation(),
                    it.getSubresource(),
                    Timestamps.read(it.getTime()),
                    it.getFieldsV1().getRaw().toStringUtf8()))
            .toList());
  }

  static ManagedFields of(Json object) {
    return new ManagedFields(
        object.at("metadata", "managedFields").list().stream()
            .map(it ->
                new Entry(
                    it.at("manager").text(),
                    it.at("operation").text(),
                    it.at("subresource").text(),
                    it.at("time").instant().orElse(Instant.EPOCH),
                    it.at("fieldsV1").toString()))
            .toList());
  }

  /**
   * Who set the count. A change takes the field from all others, so of several owners one made the
   * change, and the rest have applied the same value since.
   */
  Optional<Entry> owner() {
    return entries.stream()
        .filter(Entry::ownsReplicas)
        .max(
            Comparator.comparing((Entry it) -> !it.isManifest())
                .thenComparing(it -> !it.isApply())
                .thenComparing(Entry::time));
  }

  /** A server-side apply of the spec that is newer than every other write, the status included. */
  Optional<Entry> unobservedApply() {
    return entries.stream()
        .filter(it -> it.isApply() && it.fields().contains("\"f:spec\""))
        .filter(it ->
            entries.stream()
                .allMatch(other -> other.equals(it) || other.time().isBefore(it.time())))
        .findFirst();
  }
}
