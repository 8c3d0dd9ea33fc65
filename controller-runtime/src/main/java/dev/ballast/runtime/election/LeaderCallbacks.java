package dev.ballast.runtime.election;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** The work that only the leader does. */
public interface LeaderCallbacks {
  /** Starts it, without blocking. Without the predecessor's versions, no cache can be trusted. */
  void assume(Tenure tenure, Optional<Map<String, Long>> predecessorVersions);

  /** Ends it, and returns its last versions if every write was answered within {@code grace}. */
  Optional<Map<String, Long>> resign(Duration grace);
}
