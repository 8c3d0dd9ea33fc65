package dev.ballast.runtime.operation;

import dev.ballast.runtime.ControllerHost;
import dev.ballast.runtime.election.LeaderCallbacks;
import dev.ballast.runtime.election.Tenure;
import dev.ballast.runtime.write.TermEndedException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** Runs the host's controllers for a tenure, which every one of their writes checks. */
record HostCallbacks(ControllerHost host) implements LeaderCallbacks {
  @Override
  public void assume(Tenure tenure, Optional<Map<String, Long>> predecessorVersions) {
    host.lead(
        () -> {
          if (!tenure.lasts()) {
            throw new TermEndedException();
          }
        },
        predecessorVersions);
  }

  @Override
  public Optional<Map<String, Long>> resign(Duration grace) {
    return host.resign(grace);
  }
}
