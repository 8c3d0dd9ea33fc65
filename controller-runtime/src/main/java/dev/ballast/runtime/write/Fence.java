package dev.ballast.runtime.write;

import dev.ballast.runtime.connection.Clearance;
import java.util.function.BooleanSupplier;

/** <b>No lease, no write.</b> Asked as each attempt at each write leaves. */
@FunctionalInterface
public interface Fence {
  /** For a process that takes part in no election. */
  Fence OPEN = () -> {};

  /** Throws {@link TermEndedException} unless this process may write. */
  void check();

  /** What a write must have in order to leave. */
  default Clearance clearance() {
    return new Clearance(this::check, this::check);
  }

  /**
   * Also closes when one controller's term has {@code ended}. While the Lease lasts, that lets a
   * write that is half sent go on, since stopping it would break every controller's connection.
   */
  default Fence until(BooleanSupplier ended) {
    Fence lease = this;
    return new Fence() {
      @Override
      public void check() {
        if (ended.getAsBoolean()) {
          throw new TermEndedException();
        }
        lease.check();
      }

      @Override
      public Clearance clearance() {
        return new Clearance(this::check, lease::check);
      }
    };
  }
}
