package dev.ballast.runtime.operation;

import dev.ballast.api.object.Json;
import dev.ballast.runtime.ControllerHost;
import dev.ballast.runtime.coexistence.DryRun;
import dev.ballast.runtime.coexistence.TwoWriters;
import dev.ballast.runtime.connection.Connection;
import dev.ballast.runtime.connection.ConnectionException;
import dev.ballast.runtime.election.Election;
import dev.ballast.runtime.election.ElectionOptions;
import dev.ballast.runtime.serving.Endpoints;
import dev.ballast.runtime.serving.Pages;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Everything around a host's controllers in a running manager. {@link #open} it, add and start the
 * controllers, then {@link #start} it; close it before the host.
 */
public final class Operation implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Operation.class);
  // Long enough for a slow write, and short enough to exit within a supervisor's usual 10 s.
  private static final Duration GRACE = Duration.ofSeconds(7);

  private final ControllerHost host;
  private final Optional<Election> election;
  private final TwoWriters twoWriters;
  private final boolean guarded;
  private final boolean reportsStockLease;
  private final HealthChecks condition;
  private final Optional<Endpoints> endpoints;
  private final Optional<DryRun> dryRun;
  private boolean closed;

  private Operation(
      Connection connection,
      ControllerHost host,
      PrometheusRegistry registry,
      OperationOptions options,
      Supplier<Json> configuration) {
    this.host = host;
    host.deferLists(true);
    Optional<ElectionOptions> lease = options.election().filter(_ -> !options.dryRun());
    election = lease.map(named -> new Election(connection, named, new HostCallbacks(host)));
    twoWriters = new TwoWriters(connection, host);
    guarded = !options.dryRun() && lease.filter(TwoWriters::areExcludedBy).isEmpty();
    // An instance that is elected in a tenant's namespace has no rights in the control plane's.
    reportsStockLease =
        options.serving().isPresent()
            && lease.stream()
                .allMatch(named -> named.namespace().equals(ElectionOptions.DEFAULT.namespace()));
    condition = new HealthChecks(host, election, twoWriters);
    if (options.serving().isPresent()) {
      ProcessMetrics.register(registry, options.version());
      condition.register(registry);
    }
    endpoints =
        options
            .serving()
            .map(serving ->
                new Endpoints(serving, connection, new Pages(condition, registry, configuration)));
    dryRun =
        options.dryRun()
            ? Optional.of(DryRun.start(connection, host, line -> log.info("Dry run: {}", line)))
            : Optional.empty();
  }

  /**
   * Starts the endpoints, which are live but not yet ready.
   *
   * @param configuration what {@code /configz} shows
   * @throws ConnectionException if a file or the port is unusable
   * @throws IllegalArgumentException if an option is
   */
  public static Operation open(
      Connection connection,
      ControllerHost host,
      PrometheusRegistry registry,
      OperationOptions options,
      Supplier<Json> configuration) {
    return new Operation(connection, host, registry, options, configuration);
  }

  /** Fills the caches, and begins to campaign or, without an election, to lead. */
  public synchronized void start() {
    if (closed) {
      return;
    }
    if (dryRun.isPresent()) {
      log.info(
          "Dry run: taking no Lease, and reporting each write to a settled object in place of"
              + " sending it");
    }
    twoWriters.start(guarded, reportsStockLease);
    host.deferLists(false);
    election.ifPresentOrElse(Election::start, host::leadAlone);
    condition.working(true);
  }

  /** The endpoints' port, if there are any. */
  public OptionalInt port() {
    return endpoints.stream().mapToInt(Endpoints::port).findFirst();
  }

  /** Ends the writes, waits for their answers, releases the Lease and stops the endpoints. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    condition.working(false);
    twoWriters.close();
    election.ifPresentOrElse(running -> running.stop(GRACE), () -> host.resign(GRACE));
    dryRun.ifPresent(DryRun::close);
    endpoints.ifPresent(Endpoints::close);
  }
}
