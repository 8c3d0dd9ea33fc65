package dev.ballast.runtime.election;

import dev.ballast.runtime.connection.JsonApi;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Candidates around one Lease, on a clock that a test moves. */
final class SimulatedElection {
  enum Fault {
    NONE,
    UNREACHABLE,
    REPLY_LOST,
    REPLY_LATE
  }

  // Just short of overflow, as System.nanoTime may be.
  private long now = Long.MAX_VALUE - Duration.ofSeconds(20).toNanos();
  private long version;
  Lease stored = Lease.absent("ballast");

  void pass(Duration time) {
    now += time.toNanos();
  }

  Lease store(Lease lease) {
    stored = new Lease(lease.json().with(List.of("metadata", "resourceVersion"), "" + ++version));
    return stored;
  }

  final class Instance implements LeaseStore, LeaderCallbacks {
    final Candidate candidate;
    final List<Tenure> tenures = new ArrayList<>();
    Optional<Map<String, Long>> inherited = Optional.empty();
    Optional<Map<String, Long>> lastVersions = Optional.of(Map.of("pods", 7L));
    Fault fault = Fault.NONE;
    Runnable whileResigning = () -> {};
    boolean inOffice;

    Instance(String name) {
      candidate = new Candidate(name, ElectionOptions.DEFAULT, this, this, () -> now);
    }

    Duration step() {
      try {
        return candidate.step();
      } catch (IOException e) {
        return ElectionOptions.DEFAULT.retryPeriod();
      }
    }

    void stop() throws IOException {
      candidate.release(candidate.retire(Duration.ZERO));
    }

    boolean mayWrite() {
      return tenures.stream().anyMatch(Tenure::lasts);
    }

    @Override
    public Lease read() throws IOException {
      failOn(Fault.UNREACHABLE);
      return delivered(stored);
    }

    @Override
    public Lease write(Lease next) throws IOException {
      failOn(Fault.UNREACHABLE);
      if (!next.json()
          .at("metadata", "resourceVersion")
          .equals(stored.json().at("metadata", "resourceVersion"))) {
        throw new JsonApi.Refusal(stored.exists() ? 409 : 404, "changed");
      }
      return delivered(store(next));
    }

    private Lease delivered(Lease reply) throws IOException {
      failOn(Fault.REPLY_LOST);
      pass(Duration.ofSeconds(fault == Fault.REPLY_LATE ? 9 : 0));
      return reply;
    }

    private void failOn(Fault which) throws IOException {
      if (fault == which) {
        throw new IOException(which.name());
      }
    }

    @Override
    public void watchHolder(Consumer<String> holders) {
      holders.accept(stored.holder());
    }

    @Override
    public void assume(Tenure tenure, Optional<Map<String, Long>> predecessorVersions) {
      if (inOffice) {
        throw new AssertionError("a term began before the last one ended");
      }
      inOffice = true;
      tenures.add(tenure);
      inherited = predecessorVersions;
    }

    @Override
    public Optional<Map<String, Long>> resign(Duration grace) {
      whileResigning.run();
      inOffice = false;
      return lastVersions;
    }
  }
}
