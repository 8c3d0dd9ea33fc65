package dev.ballast.hpa;

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import dev.ballast.api.Flags;
import dev.ballast.api.Permission;
import dev.ballast.api.Term;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.queue.RateLimiter;
import dev.ballast.api.workload.ReplicasGuard;
import dev.ballast.hpa.explain.AutoscalerExplainer;
import dev.ballast.hpa.metrics.MetricsApis;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.slf4j.LoggerFactory;

/** The controller of HorizontalPodAutoscalers. */
public final class HpaModule implements ControllerModule {
  private static final String NAME = "horizontal-pod-autoscaler-controller";
  private static final List<String> GUARDED =
      List.of("deployment-controller", "replicaset-controller", "replicationcontroller-controller");

  @Override
  public List<Controller<?>> controllers() {
    return List.of(
        Controller.of(NAME, Kinds.AUTOSCALER)
            .alias("horizontalpodautoscaling")
            .account("horizontal-pod-autoscaler")
            .eventSource("horizontal-pod-autoscaler")
            .queueName("horizontalpodautoscaler")
            .watches(Kinds.POD)
            .watches(Kinds.DEPLOYMENT)
            .watches(Kinds.REPLICA_SET)
            .watches(Kinds.REPLICATION_CONTROLLER)
            .may(Kinds.AUTOSCALER, "get")
            .mayOn(Kinds.AUTOSCALER, "status", "update")
            .may(new Permission("*", "*/scale", List.of("get", "update")))
            .may(new Permission(MetricsApis.RESOURCE, "pods", List.of("list")))
            .may(new Permission(MetricsApis.CUSTOM, "*", List.of("get", "list")))
            .may(new Permission(MetricsApis.EXTERNAL, "*", List.of("get", "list")))
            .workers(Settings.WORKERS)
            .flags(
                Settings.PERIOD,
                Settings.DOWNSCALE_WINDOW,
                Settings.TOLERANCE,
                Settings.CPU_INITIALIZATION,
                Settings.READINESS_DELAY,
                Settings.MAX_AGE,
                Settings.GUARD)
            // A status that cannot be written must not keep its autoscaler from scaling.
            .retries(() -> RateLimiter.exponential(Duration.ofMillis(50), Duration.ofSeconds(5)))
            .runs(HpaModule::wire));
  }

  /**
   * The guard needs the autoscaler and the workload's controller, and neither sees the other's
   * absence.
   */
  @Override
  public List<String> notes(Set<String> running, Flags flags) {
    List<String> absent = GUARDED.stream().filter(name -> !running.contains(name)).toList();
    if (running.contains(NAME)) {
      return absent.isEmpty()
          ? List.of()
          : List.of(
              "The replicas guard is inactive for the workloads of %s, which this process does not run"
                  .formatted(String.join(", ", absent)));
    }
    return absent.equals(GUARDED)
        ? List.of()
        : List.of("The replicas guard is inactive: this process does not run " + NAME);
  }

  @Override
  public List<Explainer> explainers() {
    return List.of(new AutoscalerExplainer());
  }

  private static AutoscalerReconciler wire(Term term) {
    Settings settings = Settings.of(term.flags());
    HpaComponent component = DaggerHpaComponent.factory().create(term, settings);
    if (settings.guard()) {
      term.peers().offer(ReplicasGuard.class, component.guard());
    } else {
      LoggerFactory.getLogger(HpaModule.class)
          .info("The replicas guard is inactive: --{}=false", Settings.GUARD.name());
    }
    return component.reconciler();
  }
}
