package dev.ballast.assembly.preflight;

import dev.ballast.api.Controller;
import dev.ballast.api.Flag;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.flags.ManagerFlags;
import dev.ballast.assembly.flags.UpstreamFlags;
import dev.ballast.assembly.flags.UpstreamFlags.Loss;
import dev.ballast.assembly.modules.LoadedModule;
import dev.ballast.assembly.preflight.StockManager.MirrorPod;
import dev.ballast.assembly.selection.ControllerNames;
import dev.ballast.assembly.selection.FeatureGates;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The flags and gates, Ballast's and the stock manager's, that Ballast would not honour. */
record FlagCheck(Plan plan, List<LoadedModule> modules) {
  private static final String CHECK = "flags";

  List<Finding> findings() {
    Set<Finding> findings = new LinkedHashSet<>();
    ControllerNames.check(plan.flags(), plan.enabled())
        .forEach(line -> findings.add(Finding.warning(CHECK, line)));
    unhonoured(plan.flags(), findings);
    if (plan.replacesStock()) {
      for (MirrorPod pod : plan.stock().pods()) {
        unhonoured(pod.flags(), findings);
        compare(pod, findings);
      }
    }
    return Finding.orOk(
        List.copyOf(findings), CHECK, "Ballast honours every flag and gate that matters");
  }

  private void unhonoured(GivenFlags flags, Set<Finding> findings) {
    for (String name : ManagerFlags.idle(flags, allControllers())) {
      Loss loss = UpstreamFlags.loss(name, flags);
      String message = "Ballast would not honour --" + name;
      findings.add(
          switch (loss) {
            case FUNCTION -> Finding.blocker(CHECK, message);
            case TUNING -> Finding.warning(CHECK, message);
            case NOTHING ->
                Finding.ok(CHECK, "--" + name + " has no effect, and the cluster loses nothing");
          });
    }
    FeatureGates.warnings(flags, modules)
        .forEach(line -> findings.add(Finding.warning(CHECK, line)));
  }

  private void compare(MirrorPod pod, Set<Finding> findings) {
    if (plan.takesStockPod() && !pod.unknown().isEmpty()) {
      findings.add(
          Finding.blocker(
              CHECK,
              "Ballast would refuse these flags of pod %s: %s"
                  .formatted(pod.name(), String.join(", ", pod.unknown()))));
    }
    List<String> differing =
        allControllers().stream()
            .flatMap(controller -> controller.flags().stream())
            .map(Flag::name)
            .distinct()
            .filter(name ->
                pod.flags().texts().containsKey(name)
                    && !Objects.equals(
                        pod.flags().texts().get(name), plan.flags().texts().get(name)))
            .toList();
    if (!differing.isEmpty()) {
      findings.add(
          Finding.warning(
              CHECK,
              "Pod %s has other values for --%s"
                  .formatted(pod.name(), String.join(", --", differing))));
    }
  }

  private List<Controller<?>> allControllers() {
    return modules.stream().flatMap(module -> module.controllers().stream()).toList();
  }
}
