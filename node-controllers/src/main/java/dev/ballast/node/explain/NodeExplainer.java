package dev.ballast.node.explain;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.triage.Finding;
import dev.ballast.api.triage.Triage;
import dev.ballast.node.model.NodeView;
import dev.ballast.node.model.Renewal;
import dev.ballast.node.model.Resident;
import java.time.Instant;
import java.util.List;

/** Explains a node. */
public final class NodeExplainer implements Explainer {
  @Override
  public ResourceType type() {
    return NodeView.KIND.type();
  }

  @Override
  public List<String> shortNames() {
    return List.of("no");
  }

  @Override
  public Explanation explain(Evidence evidence, Key key, Instant now) {
    return new NodeDiagnosis(
            evidence.require(NodeView.KIND, key),
            evidence.list(NodeView.KIND, ""),
            evidence
                .list(Renewal.KIND.where("metadata.name", key.name()), Renewal.NAMESPACE)
                .stream()
                .findFirst(),
            evidence.list(Resident.KIND.where("spec.nodeName", key.name()), ""),
            now)
        .explanation();
  }

  @Override
  public List<Finding> triage(Triage triage) {
    return triage.nodeFindings();
  }
}
