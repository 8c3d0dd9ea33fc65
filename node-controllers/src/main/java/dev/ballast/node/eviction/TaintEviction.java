package dev.ballast.node.eviction;

import dagger.Component;
import dev.ballast.api.Controller;
import dev.ballast.api.Term;
import dev.ballast.node.lifecycle.NodeLifecycle;
import dev.ballast.node.model.NodeView;
import dev.ballast.node.model.Resident;
import javax.inject.Singleton;

/** Declares the taint eviction controller. */
public final class TaintEviction {
  @Singleton
  @Component(dependencies = Term.class)
  interface Wiring {
    TaintedNodes nodes();
  }

  private TaintEviction() {}

  public static Controller<NodeView> controller() {
    return Controller.of("taint-eviction-controller", NodeView.KIND)
        .account("node-controller")
        .queueName("noexec_taint_node")
        .watches(Resident.KIND)
        .may(NodeView.KIND, "get")
        .may(Resident.KIND, "delete")
        .mayOn(Resident.KIND, "status", "patch")
        .flags(NodeLifecycle.GRACE_PERIOD)
        .runs(term -> DaggerTaintEviction_Wiring.builder().term(term).build().nodes());
  }
}
