package dev.ballast.assembly.manager;

import dev.ballast.assembly.flags.CoreFlags;
import dev.ballast.assembly.flags.ElectionFlags;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.flags.ManagerFlags;
import dev.ballast.assembly.selection.EnabledControllers;
import dev.ballast.assembly.selection.StockFlag;
import dev.ballast.runtime.ControllerHost;
import dev.ballast.runtime.connection.Connection;
import dev.ballast.runtime.connection.JsonApi;
import dev.ballast.runtime.election.Lease;
import dev.ballast.runtime.election.ObservedLease;
import dev.ballast.runtime.election.RemoteLease;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import javax.inject.Inject;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says so when controllers that Ballast leaves to the stock manager run nowhere. */
final class HalfManagerCheck {
  private static final Logger LOG = LoggerFactory.getLogger("Ballast");
  private static final Duration PERIOD = Duration.ofSeconds(5);
  private static final Duration AFTER_REFUSAL = Duration.ofMinutes(10);

  private final GivenFlags flags;
  private final RunningControllers controllers;
  private final ControllerHost host;
  private final RemoteLease stockLease;
  private final IdentityHashMap<EnabledControllers, List<String>> leftToStock =
      new IdentityHashMap<>();
  private @Nullable ObservedLease seen;
  private volatile List<String> nowhere = List.of();

  @Inject
  HalfManagerCheck(
      GivenFlags flags,
      RunningControllers controllers,
      ControllerHost host,
      Connection connection,
      PrometheusRegistry registry) {
    this.flags = flags;
    this.controllers = controllers;
    this.host = host;
    stockLease =
        new RemoteLease(
            connection, ManagerFlags.SYSTEM_NAMESPACE, ElectionFlags.STOCK_LEASE, PERIOD);
    GaugeWithCallback.builder()
        .name("ballast_controllers_running_nowhere")
        .help("Controllers that a cluster needs, left to a stock manager that holds no Lease.")
        .callback(sample -> sample.call(nowhere.size()))
        .register(registry);
  }

  void runUntil(StopSignal stop) {
    if (ElectionFlags.replacesStock(flags) || flags.get(CoreFlags.MODULES_ONLY)) {
      return;
    }
    Duration wait = Duration.ZERO;
    while (!stop.await(wait)) {
      wait = PERIOD;
      try {
        report(look());
      } catch (IOException e) {
        if (e instanceof JsonApi.Refusal refusal && refusal.code() == 403) {
          wait = AFTER_REFUSAL;
        }
      }
    }
  }

  private List<String> look() throws IOException {
    EnabledControllers enabled = controllers.builtIn();
    List<String> left =
        new ArrayList<>(
            leftToStock.computeIfAbsent(enabled, it -> StockFlag.leftToStock(flags, it)));
    host.controllers().forEach(hosted -> left.remove(hosted.declaration().name()));
    if (left.isEmpty()) {
      return left;
    }
    Lease lease = stockLease.read();
    long now = System.nanoTime();
    seen = seen == null ? ObservedLease.first(lease, now) : seen.then(lease, now);
    if (!lease.exists()) {
      // Where there never was a stock manager, what --controllers leaves out is meant to be off.
      left.retainAll(enabled.names(EnabledControllers.State.HELD_BACK));
    }
    return seen.isLapsed(now) ? left : List.of();
  }

  private void report(List<String> now) {
    if (now.isEmpty() && !nowhere.isEmpty()) {
      LOG.info("The controllers that ran nowhere have a manager again");
    } else if (!now.equals(nowhere)) {
      LOG.warn(
          "These controllers run nowhere, because they are left to kube-controller-manager and its"
              + " Lease has lapsed: {}. Start it, or select them here and add --{}",
          String.join(", ", now),
          CoreFlags.LATER_CONTROLLERS.name());
    }
    nowhere = now;
  }
}
