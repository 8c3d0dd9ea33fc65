package dev.ballast.testkit;

import dev.ballast.api.object.Key;
import dev.ballast.testkit.Strike.Mishap;
import dev.ballast.testkit.Strike.Target;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * Lets one run's writes through one at a time. So a fault falls exactly after its write, and the
 * invariant sees what each write leaves.
 */
final class WriteGate implements Network.Checkpoint {
  /** Marks a line of the journal. */
  static final String FAULT = "   <- the fault";

  private final Network network;
  private final Footprint footprint;
  private final Runnable invariant;
  private final List<Target> accepted = new CopyOnWriteArrayList<>();
  private final List<String> journal = new CopyOnWriteArrayList<>();
  private int step;
  private volatile @Nullable Strike pending;
  private volatile boolean crashed;
  private volatile @Nullable AssertionError violation;

  WriteGate(Sandbox sandbox, @Nullable Strike strike, Runnable invariant) {
    this.network = sandbox.network;
    this.footprint = sandbox.footprint;
    this.pending = strike;
    this.invariant = invariant;
  }

  @Override
  public synchronized Response pass(Relay relay) throws IOException {
    Request write = relay.request();
    if (crashed) {
      throw new IOException("its sender has crashed");
    }
    if (!write.name().isEmpty() && !footprint.owns(new Key(write.namespace(), write.name()))) {
      return relay.send();
    }
    Target target = nextTarget(write);
    Strike strike = pending;
    Mishap mishap = strike != null && strike.target().equals(target) ? strike.mishap() : null;
    if (mishap == Mishap.STALE) {
      network.holdWatches();
      pending = null;
    }
    Response response = relay.send();
    journal.add(
        "%s %s %s: %d%s"
            .formatted(
                write.verb(),
                write.resource(),
                write.name(),
                response.code(),
                mishap == null ? "" : FAULT));
    if (!response.isSuccessful()) {
      return response;
    }
    accepted.add(target);
    checkInvariant("after " + write.verb() + " " + write.resource() + " " + write.name());
    if (mishap == Mishap.CRASH || mishap == Mishap.LOST_REPLY) {
      pending = null;
      crashed = mishap == Mishap.CRASH;
      response.close();
      throw new IOException("lost the reply on purpose");
    }
    return response;
  }

  private Target nextTarget(Request write) {
    var target = new Target(step, write.verb(), write.resource(), 1);
    while (accepted.contains(target)) {
      target = new Target(step, write.verb(), write.resource(), target.ordinal() + 1);
    }
    return target;
  }

  /** No write comes between the parts of a step. */
  synchronized void takeStep(Runnable change) {
    journal.add("step " + ++step);
    change.run();
  }

  synchronized void checkInvariant(String when) {
    try {
      if (violation == null) {
        invariant.run();
      }
    } catch (AssertionError | RuntimeException e) {
      violation =
          new AssertionError("The invariant broke " + when.strip() + ": " + e.getMessage(), e);
    }
  }

  void throwAnyViolation() {
    if (violation != null) {
      throw violation;
    }
  }

  /** While this holds, every write is refused. */
  boolean hasCrashed() {
    return crashed;
  }

  void reopen() {
    crashed = false;
  }

  boolean hasStruck() {
    return pending == null;
  }

  List<Target> accepted() {
    return List.copyOf(accepted);
  }

  List<String> journal() {
    return List.copyOf(journal);
  }
}
