package dev.ballast.node;

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import dev.ballast.api.Flags;
import dev.ballast.api.command.Explainer;
import dev.ballast.node.eviction.TaintEviction;
import dev.ballast.node.explain.NodeExplainer;
import dev.ballast.node.explain.PodExplainer;
import dev.ballast.node.ipam.NodeIpam;
import dev.ballast.node.lifecycle.NodeLifecycle;
import dev.ballast.node.ttl.NodeTtl;
import java.util.List;
import java.util.Optional;

/**
 * The nodes' life cycle, taints, pod ranges and TTL, under upstream's names, flags and identities.
 */
public final class NodeModule implements ControllerModule {
  @Override
  public List<Controller<?>> controllers() {
    return List.of(
        NodeLifecycle.controller(),
        TaintEviction.controller(),
        NodeIpam.controller(),
        NodeTtl.controller());
  }

  @Override
  public Optional<String> skipped(String controller, Flags flags) {
    return controller.equals(NodeIpam.NAME) ? NodeIpam.skipped(flags) : Optional.empty();
  }

  @Override
  public void check(String controller, Flags flags) {
    if (controller.equals(NodeIpam.NAME)) {
      NodeIpam.check(flags);
    }
  }

  @Override
  public List<Explainer> explainers() {
    return List.of(new NodeExplainer(), new PodExplainer());
  }
}
