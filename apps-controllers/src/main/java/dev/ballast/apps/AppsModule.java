package dev.ballast.apps;

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import dev.ballast.api.FeatureGate;
import dev.ballast.api.command.Explainer;
import dev.ballast.apps.daemonset.DaemonSetController;
import dev.ballast.apps.daemonset.DaemonSetExplainer;
import dev.ballast.apps.statefulset.StatefulSetController;
import dev.ballast.apps.statefulset.StatefulSetExplainer;
import java.util.List;

/** StatefulSets and DaemonSets. */
public final class AppsModule implements ControllerModule {
  @Override
  public List<Controller<?>> controllers() {
    return List.of(StatefulSetController.declare(), DaemonSetController.declare());
  }

  @Override
  public List<FeatureGate> featureGates() {
    return List.of(StatefulSetController.MAX_UNAVAILABLE);
  }

  @Override
  public List<Explainer> explainers() {
    return List.of(new StatefulSetExplainer(), new DaemonSetExplainer());
  }
}
