package dev.ballast.support;

import dev.ballast.api.object.Metadata;
import io.kubernetes.client.proto.V1.NodeSelector;
import io.kubernetes.client.proto.V1.NodeSelectorRequirement;
import io.kubernetes.client.proto.V1.NodeSelectorTerm;
import io.kubernetes.client.proto.V1.PodSpec;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Matches nodes as the scheduler does. An empty or malformed term matches no node. */
public final class NodeSelectors {
  private static final String NAME_FIELD = "metadata.name";

  private NodeSelectors() {}

  /** Whether a pod's {@code nodeName}, {@code nodeSelector} and required affinity allow a node. */
  public static boolean allow(PodSpec pod, Metadata node) {
    var affinity = pod.getAffinity().getNodeAffinity();
    return (pod.getNodeName().isEmpty() || pod.getNodeName().equals(node.name()))
        && node.labels().entrySet().containsAll(pod.getNodeSelectorMap().entrySet())
        && (!affinity.hasRequiredDuringSchedulingIgnoredDuringExecution()
            || matches(
                affinity.getRequiredDuringSchedulingIgnoredDuringExecution(),
                node.name(),
                node.labels()));
  }

  /** Whether any term of a pod's or a volume's selector matches a node. */
  public static boolean matches(NodeSelector selector, String name, Map<String, String> labels) {
    return selector.getNodeSelectorTermsList().stream()
        .anyMatch(term -> matches(term, name, labels));
  }

  /** The selector of exactly one node. */
  public static NodeSelector only(String node) {
    var name = NodeSelectorRequirement.newBuilder().setKey(NAME_FIELD).setOperator("In");
    return NodeSelector.newBuilder()
        .addNodeSelectorTerms(NodeSelectorTerm.newBuilder().addMatchFields(name.addValues(node)))
        .build();
  }

  /** The node that a pod is bound to, or that its affinity names as {@link #only} does; or "". */
  public static String target(PodSpec pod) {
    if (!pod.getNodeName().isEmpty()) {
      return pod.getNodeName();
    }
    NodeSelector required =
        pod.getAffinity().getNodeAffinity().getRequiredDuringSchedulingIgnoredDuringExecution();
    return required.getNodeSelectorTermsList().stream()
        .flatMap(term -> term.getMatchFieldsList().stream())
        .filter(field -> field.getKey().equals(NAME_FIELD) && field.getOperator().equals("In"))
        .findFirst()
        .filter(field -> field.getValuesCount() == 1)
        .map(field -> field.getValues(0))
        .orElse("");
  }

  private static boolean matches(NodeSelectorTerm term, String name, Map<String, String> labels) {
    return term.getMatchExpressionsCount() + term.getMatchFieldsCount() > 0
        && term.getMatchExpressionsList().stream()
            .allMatch(it -> holds(it, labels.get(it.getKey())))
        && term.getMatchFieldsList().stream()
            .allMatch(it -> it.getKey().equals(NAME_FIELD) && holds(it, name));
  }

  private static boolean holds(NodeSelectorRequirement requirement, @Nullable String value) {
    List<String> values = requirement.getValuesList();
    boolean listed = value != null && values.contains(value);
    return switch (requirement.getOperator()) {
      case "In" -> listed;
      case "NotIn" -> !values.isEmpty() && !listed;
      case "Exists" -> values.isEmpty() && value != null;
      case "DoesNotExist" -> values.isEmpty() && value == null;
      case "Gt" -> value != null && values.size() == 1 && isLess(values.getFirst(), value);
      case "Lt" -> value != null && values.size() == 1 && isLess(value, values.getFirst());
      default -> false;
    };
  }

  private static boolean isLess(String one, String other) {
    try {
      return Long.parseLong(one) < Long.parseLong(other);
    } catch (NumberFormatException _) {
      return false;
    }
  }
}
