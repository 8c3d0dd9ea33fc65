package dev.ballast.assembly.preflight;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Catalog;
import dev.ballast.api.client.Reader;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.ResourceType;
import dev.ballast.assembly.flags.CoreFlags;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.selection.Coverage;
import dev.ballast.assembly.selection.EnabledControllers.Entry;
import dev.ballast.assembly.selection.EnabledControllers.State;
import dev.ballast.assembly.selection.StockFlag;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Whether each controller would run exactly once, and do all that the cluster asks of it. */
record ControllerCheck(Plan plan, Catalog catalog) {
  private static final String CHECK = "controllers";
  private static final String FEATURES = "features";

  /** The controllers that would run, and whose APIs are served. */
  List<Entry> working() {
    return plan.enabled().in(State.ON).stream().filter(it -> unserved(it).isEmpty()).toList();
  }

  List<Finding> coverage(Optional<String> statedControllers) {
    List<Finding> findings = new ArrayList<>();
    if (!plan.flags().get(CoreFlags.MODULES_ONLY)) {
      compare(statedControllers, findings);
    }
    for (Entry entry : plan.enabled().in(State.ON)) {
      unserved(entry).ifPresent(type -> findings.add(skipped(entry, type)));
    }
    for (Entry entry : plan.enabled().in(State.SKIPPED)) {
      if (!entry.isUpstream() && unserved(entry).isEmpty()) {
        findings.add(
            Finding.warning(
                CHECK,
                "The cluster has the API of %s, which would not run: %s"
                    .formatted(entry.name(), entry.reason())));
      }
    }
    findings.addFirst(Finding.ok(CHECK, "Ballast would run " + working().size() + " controllers"));
    return findings;
  }

  private void compare(Optional<String> statedControllers, List<Finding> findings) {
    List<GivenFlags> stock = plan.stockFlags(statedControllers);
    Coverage coverage =
        plan.replacesStock()
            ? Coverage.replacing(stock, plan.enabled())
            : Coverage.beside(stock, plan.flags(), plan.enabled());
    if (!coverage.twice().isEmpty()) {
      findings.add(
          Finding.blocker(
              CHECK,
              "Both managers would run %s. First give kube-controller-manager --controllers=%s on every node"
                  .formatted(
                      String.join(", ", coverage.twice()),
                      new StockFlag(stock.getFirst().get(CoreFlags.CONTROLLERS), plan.enabled())
                          .value())));
    }
    if (!coverage.nowhere().isEmpty()) {
      boolean held =
          !Collections.disjoint(plan.enabled().names(State.HELD_BACK), coverage.nowhere());
      findings.add(
          Finding.blocker(
              CHECK,
              "These would run nowhere: %s. %s"
                  .formatted(
                      String.join(", ", coverage.nowhere()),
                      held
                          ? "Add --later-controllers to run them in Ballast"
                          : "Give each a manager, or turn it off by name in both")));
    }
    if (plan.stock().pods().isEmpty() && statedControllers.isEmpty() && !stock.isEmpty()) {
      findings.add(
          Finding.warning(
              CHECK,
              "kube-controller-manager has no mirror pod, so this assumes its --controllers=%s. If that is wrong, give --stock-controllers"
                  .formatted(
                      String.join(",", stock.getFirst().get(CoreFlags.CONTROLLERS).items()))));
    }
  }

  private Finding skipped(Entry entry, ResourceType type) {
    return catalog
        .find(type.apiVersion(), type.kind())
        .map(other ->
            Finding.blocker(
                CHECK,
                "%s would run nowhere: it needs %s in %s, and the server has %s"
                    .formatted(
                        entry.name(), type.plural(), type.apiVersion(), other.type().apiVersion())))
        .orElse(
            Finding.ok(
                CHECK,
                "%s would be skipped: the server does not serve %s".formatted(entry.name(), type)));
  }

  private Optional<ResourceType> unserved(Entry entry) {
    return entry.controller().watched().stream()
        .map(Kind::type)
        .filter(type ->
            catalog
                .find(type.apiVersion(), type.kind())
                .filter(it -> it.type().version().equals(type.version()))
                .isEmpty())
        .findFirst();
  }

  List<Finding> features(Reader reader) {
    List<Finding> findings = new ArrayList<>();
    for (Entry entry : working()) {
      try {
        entry
            .module()
            .entry()
            .unsupported(entry.name(), reader, plan.flags())
            .forEach(line -> findings.add(Finding.blocker(FEATURES, line)));
      } catch (ApiException e) {
        findings.add(
            Finding.blocker(
                FEATURES,
                "Cannot tell what the cluster asks of %s: %s"
                    .formatted(entry.name(), e.getMessage())));
      }
    }
    return Finding.orOk(findings, FEATURES, "The cluster uses nothing that Ballast lacks");
  }
}
