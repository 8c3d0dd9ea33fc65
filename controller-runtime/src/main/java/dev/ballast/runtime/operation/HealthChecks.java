package dev.ballast.runtime.operation;

import dev.ballast.runtime.ControllerHost;
import dev.ballast.runtime.HostedController;
import dev.ballast.runtime.coexistence.TwoWriters;
import dev.ballast.runtime.election.Election;
import dev.ballast.runtime.serving.Check;
import dev.ballast.runtime.serving.Health;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;

/** How this instance is doing, as health checks and as metrics. */
final class HealthChecks implements Health {
  private static final String ELECTION = "leaderElection";

  private final ControllerHost host;
  private final Optional<Election> election;
  private final TwoWriters twoWriters;
  private volatile boolean working;

  HealthChecks(ControllerHost host, Optional<Election> election, TwoWriters twoWriters) {
    this.host = host;
    this.election = election;
    this.twoWriters = twoWriters;
  }

  void working(boolean started) {
    working = started;
  }

  // A controller's trouble is never a reason to restart the others, so each is listed as live.
  @Override
  public List<Check> liveness() {
    var checks = new ArrayList<>(List.of(Check.passing("ping")));
    election.ifPresent(it -> checks.add(Check.of(ELECTION, it.isAlive(), "stuck")));
    host.controllers().forEach(controller -> checks.add(Check.passing(name(controller))));
    return checks;
  }

  @Override
  public List<Check> readiness() {
    var checks = new ArrayList<>(List.of(Check.of("started", working, "starting or stopping")));
    election.ifPresent(
        it -> checks.add(Check.of(ELECTION, it.reachesLease(), "cannot use the Lease")));
    for (HostedController controller : host.controllers()) {
      HostedController.State state = controller.state();
      String phase =
          state.phase() == HostedController.Phase.STOOD_DOWN
              ? "stood down, because kube-controller-manager runs it too"
              : state.phase().name().toLowerCase(Locale.ROOT).replace('_', ' ');
      checks.add(Check.of(name(controller), state.isReady(), phase));
    }
    return checks;
  }

  void register(PrometheusRegistry registry) {
    election.ifPresent(it ->
        GaugeWithCallback.builder()
            .name("leader_election_master_status")
            .help("1 while this instance holds the named Lease, 0 while it stands by.")
            .labelNames("name")
            .callback(series -> series.call(number(it.leads()), it.leaseName()))
            .register(registry));
    perController(
        registry,
        "ballast_controller_ready",
        "0 while a controller fails /readyz.",
        controller -> controller.state().isReady());
    perController(
        registry,
        "ballast_two_writers",
        "1 while a controller stands down because the stock manager runs it too.",
        twoWriters::contest);
    ProcessMetrics.gauge(
        registry,
        "ballast_stock_lease_held",
        "1 while some process holds the stock manager's Lease; absent if it cannot be read.",
        () -> twoWriters.isStockLeaseHeld().map(HealthChecks::number));
  }

  private void perController(
      PrometheusRegistry registry, String name, String help, Predicate<HostedController> holds) {
    GaugeWithCallback.builder()
        .name(name)
        .help(help)
        .labelNames("controller")
        .callback(series ->
            host.controllers().forEach(it -> series.call(number(holds.test(it)), name(it))))
        .register(registry);
  }

  private static String name(HostedController controller) {
    return controller.declaration().name();
  }

  private static double number(boolean truth) {
    return truth ? 1 : 0;
  }
}
