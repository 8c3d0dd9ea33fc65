package dev.ballast.assembly.flags;

import dev.ballast.api.Flag;
import dev.ballast.api.command.CommandException;
import dev.ballast.runtime.election.ElectionOptions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Upstream's {@code --leader-elect*} flags. */
public final class ElectionFlags {
  /** The name of the stock manager's Lease. */
  public static final String STOCK_LEASE = "kube-controller-manager";

  private static final Flag<String> NAME =
      Flag.text(
          "leader-elect-resource-name",
          "ballast",
          "The Lease's name; with --drop-in, the stock manager's.");
  private static final Flag<String> NAMESPACE =
      Flag.text(
          "leader-elect-resource-namespace",
          "",
          "The Lease's namespace. Default: kube-system, or Ballast's own with --modules-only.");
  private static final Flag<Boolean> ELECT =
      Flag.toggle(
          "leader-elect", true, "Write only while holding a Lease, so that replicas are safe.");
  private static final Flag<String> LOCK = Flag.text("leader-elect-resource-lock", "leases", "");
  private static final Flag<Duration> DURATION =
      Flag.duration(
          "leader-elect-lease-duration", "15s", "How long a standby waits for a silent leader.");
  private static final Flag<Duration> DEADLINE =
      Flag.duration(
          "leader-elect-renew-deadline",
          "10s",
          "How long a leader that cannot renew goes on writing.");
  private static final Flag<Duration> RETRY =
      Flag.duration("leader-elect-retry-period", "2s", "How often the Lease is renewed.");

  public static final List<Flag<?>> ALL =
      List.of(ELECT, NAME, NAMESPACE, LOCK, DURATION, DEADLINE, RETRY);

  private ElectionFlags() {}

  /** The name of Ballast's Lease. */
  public static String leaseName(GivenFlags flags) {
    return flags.get(CoreFlags.DROP_IN) && !flags.isGiven(NAME) ? STOCK_LEASE : flags.get(NAME);
  }

  /** Whether no stock manager leads beside Ballast. */
  public static boolean replacesStock(GivenFlags flags) {
    return flags.get(CoreFlags.DROP_IN) || electsOnStockLease(flags);
  }

  /** Whether Ballast competes for the stock manager's own Lease, so that only one of them leads. */
  private static boolean electsOnStockLease(GivenFlags flags) {
    return flags.get(ELECT)
        && leaseName(flags).equals(STOCK_LEASE)
        && flags.nonEmpty(NAMESPACE).stream().allMatch(ManagerFlags.SYSTEM_NAMESPACE::equals);
  }

  /** The election, if there is one, in {@code home} unless a flag says otherwise. */
  public static Optional<ElectionOptions> read(GivenFlags flags, String home) {
    if (!flags.get(ELECT)) {
      return Optional.empty();
    }
    if (!flags.get(LOCK).equals(LOCK.fallback())) {
      throw new CommandException("--" + LOCK.name() + ": the only lock is 'leases'");
    }
    return Optional.of(
        new ElectionOptions(
            flags.nonEmpty(NAMESPACE).orElse(home),
            leaseName(flags),
            flags.get(DURATION),
            flags.get(DEADLINE),
            flags.get(RETRY)));
  }
}
