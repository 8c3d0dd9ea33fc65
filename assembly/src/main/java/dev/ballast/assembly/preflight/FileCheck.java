package dev.ballast.assembly.preflight;

import dev.ballast.api.Controller;
import dev.ballast.api.Flag;
import dev.ballast.api.command.CommandException;
import dev.ballast.assembly.flags.ManagerFlags;
import dev.ballast.assembly.selection.EnabledControllers.Entry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Whether the keys and other files that the flags name are fit for use.
 *
 * @param findings what is wrong, or could not be checked
 * @param startable the controllers that could start on this machine
 */
record FileCheck(List<Finding> findings, List<Entry> startable) {
  private static final String CHECK = "files";

  static FileCheck of(Plan plan, List<Entry> working) {
    List<Finding> findings = new ArrayList<>();
    Set<String> unreadable = new TreeSet<>();
    Set<String> elsewhere = new TreeSet<>();
    for (Flag<?> flag :
        ManagerFlags.honoured(working.stream().<Controller<?>>map(Entry::controller).toList())) {
      String file = plan.flags().texts().getOrDefault(flag.name(), "");
      if (flag.name().matches(".*(-file|kubeconfig)")
          && !file.isEmpty()
          && !Files.isReadable(Path.of(file))
          && unreadable.add(flag.name())) {
        if (plan.borrowed().contains(flag.name())) {
          elsewhere.add(file);
        } else {
          findings.add(
              Finding.blocker(CHECK, "--%s=%s cannot be read".formatted(flag.name(), file)));
        }
      }
    }
    if (!elsewhere.isEmpty()) {
      findings.add(
          Finding.warning(
              CHECK,
              "Not checked, nor the controllers that use them: %s. Run this as root on a control-plane node"
                  .formatted(String.join(", ", elsewhere))));
    }
    List<Entry> startable = new ArrayList<>();
    for (Entry entry : working) {
      try {
        plan.flags().check(entry.controller().flags());
        if (entry.controller().flags().stream()
            .noneMatch(flag -> unreadable.contains(flag.name()))) {
          entry.module().entry().check(entry.name(), plan.flags());
          startable.add(entry);
        }
      } catch (IllegalArgumentException | CommandException e) {
        findings.add(Finding.blocker(CHECK, entry.name() + " would not start: " + e.getMessage()));
      }
    }
    return new FileCheck(
        Finding.orOk(findings, CHECK, "The files that the flags name are fit for use"), startable);
  }
}
