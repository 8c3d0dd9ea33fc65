package dev.ballast.assembly.selection;

import static java.util.stream.Collectors.toMap;

import dev.ballast.api.ControllerModule;
import dev.ballast.api.FeatureGate;
import dev.ballast.api.Flags;
import dev.ballast.assembly.modules.LoadedModule;
import dev.ballast.assembly.text.Nearest;
import dev.ballast.assembly.text.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The feature gates of Kubernetes 1.34, and the warnings for those that Ballast ignores. */
public final class FeatureGates {
  private record Gate(String stage, boolean byDefault) {}

  private static final Map<String, Gate> UPSTREAM =
      Table.read(FeatureGates.class, "upstream-gates.txt").stream()
          .collect(toMap(List::getFirst, row -> new Gate(row.get(1), row.get(2).equals("on"))));

  private FeatureGates() {}

  static boolean isOn(String name, Flags flags) {
    Gate gate = UPSTREAM.get(name);
    return gate != null
        && (gate.stage.equals("alpha")
                ? FeatureGate.alpha(name)
                : FeatureGate.beta(name, gate.byDefault))
            .isOn(flags);
  }

  /**
   * An unknown gate is no error, as it may be a newer release's: the flag is often shared with the
   * API server. A gate that is given its default needs no word.
   */
  public static List<String> warnings(Flags flags, List<LoadedModule> modules) {
    List<String> read =
        modules.stream()
            .flatMap(module -> module.ask(ControllerModule::featureGates).stream())
            .map(FeatureGate::name)
            .toList();
    Set<String> known = new HashSet<>(UPSTREAM.keySet());
    known.addAll(read);
    List<String> warnings = new ArrayList<>();
    List<String> idle = new ArrayList<>();
    FeatureGate.given(flags)
        .forEach((name, on) -> {
          Gate gate = UPSTREAM.get(name);
          if (!known.contains(name)) {
            Nearest nearest = Nearest.to(name, known);
            warnings.add(
                "--feature-gates: unknown gate '%s', which is ignored%s"
                    .formatted(
                        name, nearest.isTypo() ? "; did you mean '" + nearest.name() + "'?" : ""));
          } else if (gate != null
              && !gate.stage.equals("group")
              && gate.byDefault != on
              && !read.contains(name)) {
            idle.add(name);
          }
        });
    if (!idle.isEmpty()) {
      warnings.add("These feature gates have no effect on Ballast: " + String.join(", ", idle));
    }
    return warnings;
  }
}
