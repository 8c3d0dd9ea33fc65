package dev.ballast.assembly.selection;

import dev.ballast.assembly.flags.CoreFlags;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.modules.LoadedModule;
import dev.ballast.assembly.selection.EnabledControllers.State;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The selection for a command that sees no cluster, and so assumes a stock manager in it. */
public final class OfflineSelection {
  private static final Logger LOG = LoggerFactory.getLogger("Ballast");

  private OfflineSelection() {}

  /** Decides, and warns of names and gates that mean nothing here. */
  public static EnabledControllers of(GivenFlags flags, List<LoadedModule> modules) {
    var enabled =
        EnabledControllers.of(flags, modules, LaterControllers.byFlags(flags).orElse(false));
    ControllerNames.check(flags, enabled).forEach(LOG::warn);
    FeatureGates.warnings(flags, modules).forEach(LOG::warn);
    return enabled;
  }

  /** Names the selected controllers that the command's output leaves with the stock manager. */
  public static void warnOfLater(EnabledControllers enabled) {
    List<String> held = enabled.names(State.HELD_BACK);
    if (!held.isEmpty()) {
      LOG.warn(
          "This leaves {} to kube-controller-manager. Add --{} to give them to Ballast",
          String.join(", ", held),
          CoreFlags.LATER_CONTROLLERS.name());
    }
  }
}
