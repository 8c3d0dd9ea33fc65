package dev.ballast.assembly.selection;

import dev.ballast.assembly.flags.CoreFlags;
import dev.ballast.assembly.flags.ElectionFlags;
import dev.ballast.assembly.flags.GivenFlags;
import java.util.Optional;

/**
 * The rule for the controllers that Ballast's first release lacked. Whoever runs that release has
 * left them with the stock manager, so an upgrade must not start them beside it.
 */
public final class LaterControllers {
  private LaterControllers() {}

  /** Whether they run, if the flags settle that. Otherwise the stock manager's Lease does. */
  public static Optional<Boolean> byFlags(GivenFlags flags) {
    if (flags.isGiven(CoreFlags.LATER_CONTROLLERS)) {
      return Optional.of(flags.get(CoreFlags.LATER_CONTROLLERS));
    }
    return ElectionFlags.replacesStock(flags) ? Optional.of(true) : Optional.empty();
  }
}
