package dev.ballast.assembly.manager;

import dev.ballast.runtime.ControllerHost;
import dev.ballast.runtime.HostedController;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Names each controller that is skipped because the server lacks an API that it watches. */
final class UnservedApiLog {
  private static final Logger LOG = LoggerFactory.getLogger("Ballast");
  private static final Duration PERIOD = Duration.ofSeconds(1);

  private UnservedApiLog() {}

  static void runUntil(StopSignal stop, ControllerHost host) {
    Set<String> named = new HashSet<>();
    while (!stop.await(PERIOD)) {
      for (HostedController controller : host.controllers()) {
        String name = controller.declaration().name();
        HostedController.State state = controller.state();
        if (state.phase() == HostedController.Phase.WAITING_FOR_KIND && named.add(name)) {
          LOG.info("Skipping {} while its API is not served: {}", name, state.detail());
        } else if (state.phase() == HostedController.Phase.RUNNING && named.remove(name)) {
          LOG.info("Starting {}, as its API is now served", name);
        }
      }
    }
  }
}
