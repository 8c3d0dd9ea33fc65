package dev.ballast.assembly.manager;

import dev.ballast.assembly.flags.CoreFlags;
import dev.ballast.assembly.flags.ElectionFlags;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.flags.ManagerFlags;
import dev.ballast.assembly.modules.LoadedModule;
import dev.ballast.assembly.selection.ControllerNames;
import dev.ballast.assembly.selection.EnabledControllers;
import dev.ballast.assembly.selection.EnabledControllers.Entry;
import dev.ballast.assembly.selection.EnabledControllers.State;
import dev.ballast.assembly.selection.FeatureGates;
import dev.ballast.assembly.selection.StockFlag;
import dev.ballast.assembly.text.Release;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the manager says about its flags when it starts.
 *
 * @param notes what runs here, and what does not
 * @param warnings what was asked for, and has no effect
 */
record StartupReport(List<String> notes, List<String> warnings) {
  private static final Logger LOG = LoggerFactory.getLogger("Ballast");

  static StartupReport of(GivenFlags flags, List<LoadedModule> modules, boolean withLater) {
    var enabled = EnabledControllers.of(flags, modules, withLater);
    List<String> warnings = new ArrayList<>(ControllerNames.check(flags, enabled));
    List<String> idle = ManagerFlags.idle(flags, enabled.withFlags());
    if (!idle.isEmpty()) {
      warnings.add("These flags have no effect on Ballast: --" + String.join(", --", idle));
    }
    warnings.addAll(FeatureGates.warnings(flags, modules));

    List<String> running = enabled.names(State.ON);
    List<String> notes = new ArrayList<>();
    notes.add(
        "Ballast %s runs %s"
            .formatted(
                Release.version(),
                running.isEmpty() ? "no controller" : String.join(", ", running)));
    for (Entry entry : enabled.in(State.SKIPPED)) {
      (entry.named() ? warnings : notes)
          .add("Skipping %s: %s".formatted(entry.name(), entry.reason()));
    }
    if (!flags.get(CoreFlags.MODULES_ONLY)) {
      notes.add(leftToStock(flags, enabled));
    }
    for (LoadedModule module : modules) {
      notes.addAll(module.ask(entry -> entry.notes(Set.copyOf(running), flags)));
    }
    return new StartupReport(notes, warnings);
  }

  private static String leftToStock(GivenFlags flags, EnabledControllers enabled) {
    List<String> left = StockFlag.leftToStock(flags, enabled);
    if (left.isEmpty()) {
      return "No controller is left to kube-controller-manager";
    }
    return ElectionFlags.replacesStock(flags)
        ? "Switched off: " + String.join(", ", left)
        : "kube-controller-manager must still run %s. 'ballast controllers --stock-flag' prints its --controllers."
            .formatted(String.join(", ", left));
  }

  void log() {
    notes.forEach(LOG::info);
    warnings.forEach(LOG::warn);
  }
}
