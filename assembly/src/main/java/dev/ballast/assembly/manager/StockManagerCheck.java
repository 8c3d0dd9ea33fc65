package dev.ballast.assembly.manager;

import dev.ballast.assembly.flags.CoreFlags;
import dev.ballast.assembly.flags.ElectionFlags;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.flags.ManagerFlags;
import dev.ballast.assembly.modules.Modules;
import dev.ballast.assembly.selection.EnabledControllers;
import dev.ballast.assembly.selection.EnabledControllers.State;
import dev.ballast.assembly.selection.LaterControllers;
import dev.ballast.runtime.connection.Connection;
import dev.ballast.runtime.connection.JsonApi;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import javax.inject.Inject;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets the {@linkplain LaterControllers later controllers} run only where no stock manager has left
 * a Lease. The outcome does not depend on which manager starts first, or on an API server that is
 * still starting: the Lease is read until it is found.
 */
final class StockManagerCheck {
  private static final Logger LOG = LoggerFactory.getLogger("Ballast");
  private static final String LEASE =
      ManagerFlags.SYSTEM_NAMESPACE + "/" + ElectionFlags.STOCK_LEASE;
  private static final Duration DEADLINE = Duration.ofSeconds(5);
  private static final Duration SHORTEST_WAIT = Duration.ofSeconds(1);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

  private enum Lease {
    FOUND,
    ABSENT,
    UNREADABLE
  }

  private record Reading(Lease lease, String meaning) {}

  private final JsonApi api;
  private final Optional<Boolean> byFlags;
  private final List<String> later;
  private Reading last = new Reading(Lease.UNREADABLE, "");

  @Inject
  StockManagerCheck(GivenFlags flags, Modules modules, Connection connection) {
    api = new JsonApi(connection, DEADLINE);
    byFlags = LaterControllers.byFlags(flags);
    later = EnabledControllers.of(flags, modules.builtIn(), false).names(State.HELD_BACK);
  }

  /** Whether the later controllers run from the start. If not, it says why. */
  boolean allowsAtStart() {
    if (later.isEmpty() || byFlags.orElse(false)) {
      return true;
    }
    if (byFlags.isPresent()) {
      warn("--" + CoreFlags.LATER_CONTROLLERS.name() + " is false");
      return false;
    }
    last = read();
    if (last.lease != Lease.ABSENT) {
      warn(last.meaning);
    }
    return last.lease == Lease.ABSENT;
  }

  /** Runs {@code allow} once the Lease turns out to be absent, and {@code forbid} if it appears. */
  void follow(StopSignal stop, Runnable allow, Runnable forbid) {
    if (later.isEmpty() || byFlags.isPresent()) {
      return;
    }
    Duration wait = last.lease == Lease.ABSENT ? LONGEST_WAIT : SHORTEST_WAIT;
    while (last.lease != Lease.FOUND && !stop.await(wait)) {
      wait = Collections.min(List.of(wait.multipliedBy(2), LONGEST_WAIT));
      Reading next = read();
      if (next.lease == Lease.UNREADABLE || next.lease == last.lease) {
        continue;
      }
      last = next;
      if (next.lease == Lease.ABSENT) {
        LOG.info("{}, so the later controllers run too", next.meaning);
        allow.run();
      } else {
        forbid.run();
        warn(next.meaning);
      }
    }
  }

  private Reading read() {
    try {
      api.get(
          api.url(
              "apis/coordination.k8s.io/v1/namespaces",
              ManagerFlags.SYSTEM_NAMESPACE,
              "leases",
              ElectionFlags.STOCK_LEASE));
      return new Reading(Lease.FOUND, "The stock manager's Lease " + LEASE + " exists");
    } catch (IOException e) {
      return e instanceof JsonApi.Refusal refusal && refusal.code() == 404
          ? new Reading(Lease.ABSENT, "There is no Lease " + LEASE)
          : new Reading(
              Lease.UNREADABLE,
              "The stock manager's Lease %s cannot be read (%s)".formatted(LEASE, e.getMessage()));
    }
  }

  private void warn(String cause) {
    LOG.warn(
        "{}, so --controllers selects what it did in Ballast's first release, and no controller"
            + " starts twice. Not running {}. To run them here, switch them off in"
            + " kube-controller-manager and add --{}",
        cause,
        String.join(", ", later),
        CoreFlags.LATER_CONTROLLERS.name());
  }
}
