package dev.ballast.assembly.manager;

import dev.ballast.runtime.ControllerHost;
import dev.ballast.runtime.HostedController;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Names each controller that is skipped because the server lacks an API that it watches. */
final class UnservedApiLog {
  private static final Logger LOG = LoggerFactory.getLogger("Ballast");
  private static final Duration FIRST_WAIT = Duration.ofSeconds(1);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(8);

  private UnservedApiLog() {}

  static void runUntil(StopSignal stop, ControllerHost host) {
    Set<String> named = new HashSet<>();
    Duration wait = FIRST_WAIT;
    while (!stop.await(wait)) {
      wait = Collections.min(List.of(wait.multipliedBy(2), LONGEST_WAIT));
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
