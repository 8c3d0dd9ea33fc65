package dev.ballast.assembly.preflight;

import dev.ballast.assembly.flags.CoreFlags;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.flags.ManagerFlags;
import dev.ballast.assembly.selection.EnabledControllers.Entry;
import dev.ballast.runtime.ControllerHost;
import dev.ballast.runtime.HostSettings;
import dev.ballast.runtime.HostedController;
import dev.ballast.runtime.HostedController.Phase;
import dev.ballast.runtime.coexistence.DryRun;
import dev.ballast.runtime.connection.Connection;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** Runs the controllers until each has seen every object once, and sends none of their writes. */
final class DryRunPass {
  private static final String CHECK = "dry run";
  private static final Duration POLL = Duration.ofMillis(250);

  /** Longer than the short waits that controllers begin with. */
  private static final Duration QUIET = Duration.ofSeconds(2);

  private static final Set<String> BUSY =
      Set.of("workqueue_depth", "workqueue_unfinished_work_seconds");

  /**
   * What a pass found.
   *
   * @param writes for each controller, how many writes of each kind it would make
   */
  record Outcome(List<Finding> findings, Map<String, Map<String, Integer>> writes) {}

  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final Connection connection;
  private final GivenFlags flags;
  private final Consumer<String> progress;

  DryRunPass(Connection connection, GivenFlags flags, Consumer<String> progress) {
    this.connection = connection;
    this.flags = flags.with(CoreFlags.DRY_RUN, "true");
    this.progress = progress;
  }

  Outcome run(List<Entry> controllers, Duration limit) throws InterruptedException {
    HostSettings settings = ManagerFlags.host(flags, ManagerFlags.home(flags, connection));
    try (var host = new ControllerHost(connection, settings, registry, InstantSource.system());
        var dryRun = DryRun.start(connection, host, LoggerFactory.getLogger("Ballast")::debug)) {
      controllers.forEach(
          it -> host.add(it.controller(), it.named(), flags, it.module().services()).start());
      host.leadAlone();
      boolean whole = awaitQuiet(host, limit);
      List<Finding> findings = troubles(host);
      var _ = host.resign(Duration.ZERO);
      progress.accept("Comparing the writes with the cluster");
      if (!dryRun.finish(limit) || !whole) {
        findings.add(
            Finding.warning(
                CHECK,
                "The pass did not end within %d s, so it may have missed writes. Raise --timeout"
                    .formatted(limit.toSeconds())));
      }
      dryRun
          .totals()
          .forEach((controller, writes) ->
              writes.forEach((write, count) -> {
                if (write.startsWith("delete")) {
                  findings.add(
                      Finding.warning(
                          CHECK,
                          "%s would %s (%d). 'ballast --dry-run' names them"
                              .formatted(controller, write, count)));
                }
              }));
      return new Outcome(
          Finding.orOk(findings, CHECK, "No controller failed, and none would delete anything"),
          dryRun.totals());
    }
  }

  /** A live cluster is never still, so the queues need only be seen empty often enough. */
  private boolean awaitQuiet(ControllerHost host, Duration limit) throws InterruptedException {
    long end = System.nanoTime() + limit.toNanos();
    long quietPolls = 0;
    while (quietPolls < QUIET.dividedBy(POLL) && end - System.nanoTime() > 0) {
      Thread.sleep(POLL);
      long filling =
          host.controllers().stream().filter(it -> it.state().phase() == Phase.SYNCING).count();
      progress.accept(
          filling > 0
              ? "Dry run: " + filling + " controllers are filling their caches"
              : "Dry run: reconciling");
      if (filling == 0 && !isBusy()) {
        quietPolls++;
      }
    }
    return quietPolls >= QUIET.dividedBy(POLL);
  }

  private boolean isBusy() {
    return registry.scrape(BUSY::contains).stream()
        .flatMap(metric -> metric.getDataPoints().stream())
        .anyMatch(point ->
            point instanceof GaugeSnapshot.GaugeDataPointSnapshot gauge && gauge.getValue() > 0);
  }

  private List<Finding> troubles(ControllerHost host) {
    List<Finding> findings = new ArrayList<>();
    for (HostedController controller : host.controllers()) {
      HostedController.State state = controller.state();
      String line = controller.declaration().name() + " did not run: " + state.detail();
      if (!state.isReady()) {
        findings.add(
            state.phase() == Phase.FAILED
                ? Finding.blocker(CHECK, line)
                : Finding.warning(CHECK, line));
      }
    }
    registry.scrape(name -> name.startsWith("ballast_reconciles")).stream()
        .flatMap(metric -> metric.getDataPoints().stream())
        .filter(point ->
            point instanceof CounterSnapshot.CounterDataPointSnapshot count
                && count.getValue() > 0
                && "error".equals(point.getLabels().get("result")))
        .forEach(point ->
            findings.add(
                Finding.warning(
                    CHECK,
                    point.getLabels().get("controller")
                        + " failed on some objects. -v=4 shows why")));
    return findings;
  }
}
