package dev.ballast.assembly.selection;

import dev.ballast.api.command.CommandException;
import dev.ballast.assembly.flags.CoreFlags;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.flags.Selection;
import dev.ballast.assembly.flags.Selection.Choice;
import dev.ballast.assembly.selection.UpstreamController.Support;
import dev.ballast.assembly.text.Nearest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Checks the names in {@code --controllers}. */
public final class ControllerNames {
  private ControllerNames() {}

  /**
   * Refuses a name that means nothing. With a modules folder it may mean a jar that is yet to come
   * or is damaged, which must not keep the other controllers down, so only a near miss is refused.
   *
   * @return warnings about what was asked for, by name or by its gate, and is not here
   */
  public static List<String> check(GivenFlags flags, EnabledControllers enabled) {
    Selection selection = flags.get(CoreFlags.CONTROLLERS);
    Set<String> known = new HashSet<>(UpstreamController.allNames());
    enabled.entries().forEach(entry -> known.addAll(entry.names()));
    List<String> warnings = new ArrayList<>();
    for (String name : selection.mentioned()) {
      if (known.contains(name)) {
        continue;
      }
      Nearest nearest = Nearest.to(name, known);
      if (nearest.isTypo() || flags.nonEmpty(CoreFlags.MODULES_DIR).isEmpty()) {
        throw unknown("--controllers", name, nearest);
      }
      warnings.add("--controllers names '%s', which no module has yet".formatted(name));
    }
    UpstreamController.ALL.stream()
        .filter(upstream -> upstream.isIn(selection) && !enabled.has(upstream))
        .forEach(absent -> {
          if (selection.of(absent.names()) == Choice.NAMED) {
            warnings.add(whyAbsent(absent));
          } else if (FeatureGates.isOn(absent.gate(), flags)) {
            warnings.add(
                "--feature-gates turns on %s, but Ballast does not have its controller, %s"
                    .formatted(absent.gate(), absent.name()));
          }
        });
    return warnings;
  }

  private static String whyAbsent(UpstreamController absent) {
    return absent.support() == Support.CLOUD
        ? "Skipping %s, as the stock manager does: a cloud-controller-manager runs it"
            .formatted(absent.name())
        : "--controllers names %s, which Ballast does not have".formatted(absent.name());
  }

  static CommandException unknown(String flag, String name, Nearest nearest) {
    return new CommandException(
        "%s: there is no controller '%s'; did you mean '%s'?"
            .formatted(flag, name, nearest.name()));
  }
}
