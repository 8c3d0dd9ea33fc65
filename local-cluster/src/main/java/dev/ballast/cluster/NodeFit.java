package dev.ballast.cluster;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The scheduler's hard rules for putting a pod on a node, apart from resources and other pods. */
record NodeFit(Document pod, Document node) {
  private static final Document CORDON =
      Document.parse(
          JsonApi.toJson(
              Map.of("key", "node.kubernetes.io/unschedulable", "effect", "NoSchedule")));

  boolean holds() {
    return matchesSelector() && matchesAffinity() && taints().allMatch(this::tolerates);
  }

  private boolean matchesSelector() {
    Document selector = pod.at("spec", "nodeSelector");
    Document labels = node.at("metadata", "labels");
    return !selector.has()
        || selector.json().getAsJsonObject().keySet().stream()
            .allMatch(key -> selector.at(key).equals(labels.at(key)));
  }

  private boolean matchesAffinity() {
    Document required =
        pod.at(
            "spec", "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution");
    return !required.has() || required.list("nodeSelectorTerms").stream().anyMatch(this::matches);
  }

  /** An empty term matches no node. The only field that a term may name is the node's name. */
  private boolean matches(Document term) {
    List<Document> labels = term.list("matchExpressions");
    List<Document> fields = term.list("matchFields");
    return !(labels.isEmpty() && fields.isEmpty())
        && labels.stream().allMatch(it -> meets(it, node.at("metadata", "labels", it.text("key"))))
        && fields.stream().allMatch(it -> meets(it, node.at("metadata", "name")));
  }

  private static boolean meets(Document requirement, Document value) {
    List<Document> values = requirement.list("values");
    return switch (requirement.text("operator")) {
      case "In" -> values.contains(value);
      case "NotIn" -> !values.contains(value);
      case "Exists" -> value.has();
      case "DoesNotExist" -> !value.has();
      case "Gt" -> isLess(values.getFirst(), value);
      case "Lt" -> isLess(value, values.getFirst());
      default -> false;
    };
  }

  private static boolean isLess(Document left, Document right) {
    try {
      return Long.parseLong(left.text()) < Long.parseLong(right.text());
    } catch (NumberFormatException _) {
      return false;
    }
  }

  private Stream<Document> taints() {
    boolean cordoned = node.text("spec", "unschedulable").equals("true");
    return Stream.concat(
            node.list("spec", "taints").stream(), Stream.of(CORDON).filter(_ -> cordoned))
        .filter(taint -> !taint.text("effect").equals("PreferNoSchedule"));
  }

  private boolean tolerates(Document taint) {
    return pod.list("spec", "tolerations").stream()
        .filter(it -> !it.has("effect") || it.text("effect").equals(taint.text("effect")))
        .filter(it -> !it.has("key") || it.text("key").equals(taint.text("key")))
        .anyMatch(it ->
            it.text("operator").equals("Exists") || it.text("value").equals(taint.text("value")));
  }
}
