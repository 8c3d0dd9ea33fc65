package dev.ballast.node.eviction;

import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.node.model.NodeView;
import dev.ballast.node.model.Resident;
import javax.inject.Inject;

/** Has a node's pods judged whenever it changes while it has NoExecute taints, and when they go. */
final class TaintedNodes implements Reconciler<NodeView> {
  private final Cache<Resident> pods;
  private final Evictor evictor;
  private final InheritedTaints inherited;

  @Inject
  TaintedNodes(Caches caches, Evictor evictor, InheritedTaints inherited) {
    pods = caches.of(Resident.KIND);
    this.evictor = evictor;
    this.inherited = inherited;
    caches
        .of(NodeView.KIND)
        .onChange(change -> {
          NodeView before = change.before();
          if (before != null && !before.noExecuteTaints().isEmpty()) {
            wake(before);
          }
        });
  }

  @Override
  public Result reconcile(NodeView node) {
    inherited.prune(node);
    if (!node.noExecuteTaints().isEmpty()) {
      wake(node);
    }
    return Result.done();
  }

  private void wake(NodeView node) {
    pods.by(Resident.BY_NODE, node.name()).forEach(evictor::judge);
  }
}
