package dev.ballast.runtime.election;

/**
 * A Lease as last read, and when its holder's claim ends on our own monotonic clock. That is timed
 * from the last change that we saw, never from {@code renewTime}, which is another machine's.
 */
public record ObservedLease(Lease lease, long lapsesAt) {

  /** The first look at a Lease. */
  public static ObservedLease first(Lease lease, long now) {
    return new ObservedLease(
        lease, lease.holder().isEmpty() ? now : now + lease.duration().toNanos());
  }

  /** A later look. Deleting a Lease does not stop its holder, so that claim runs its course. */
  public ObservedLease then(Lease next, long now) {
    boolean claimStands = !next.exists() || next.record().equals(lease.record());
    return claimStands ? new ObservedLease(next, lapsesAt) : first(next, now);
  }

  /** Whether nobody can be acting on the Lease. */
  public boolean isLapsed(long now) {
    return now - lapsesAt >= 0;
  }
}
