package dev.ballast.policy.roles;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.command.Explanation.Line;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.ResourceType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Says where an aggregated ClusterRole's rules come from, and which roles a role feeds. */
public final class RoleExplainer implements Explainer {
  @Override
  public ResourceType type() {
    return ClusterRole.KIND.type();
  }

  @Override
  public List<String> shortNames() {
    return List.of();
  }

  @Override
  public Explanation explain(Evidence evidence, Key key, Instant now) {
    ClusterRole role = evidence.require(ClusterRole.KIND, key);
    List<ClusterRole> roles = evidence.list(ClusterRole.KIND, "");
    return evidence.withheld(type())
        ? new Explanation(
            "Its sources are unknown without a list of all roles", List.of(), List.of(), Map.of())
        : explain(role, roles);
  }

  static Explanation explain(ClusterRole role, List<ClusterRole> roles) {
    var aggregation = new Aggregation(roles);
    List<ClusterRole> sources = aggregation.sourcesOf(role);
    List<Line> details = new ArrayList<>();
    role.selectors()
        .forEach(selector ->
            details.add(
                Line.of(
                    "Selects " + (selector.requirements().isEmpty() ? "every role" : selector))));
    add(details, "Takes rules from", sources);
    add(
        details,
        "Gives rules to",
        roles.stream()
            .filter(it ->
                aggregation.sourcesOf(it).stream()
                    .anyMatch(source -> source.name().equals(role.name())))
            .toList());
    add(
        details,
        "Is in a cycle, which keeps only the rules from outside it",
        aggregation.cycleOf(role));
    String verdict = "Its rules are those of its sources";
    List<String> advice = List.of();
    if (!role.isAggregated()) {
      verdict = "It is not aggregated: its rules are its own";
    } else if (aggregation.change(role).isPresent()) {
      verdict = "Its rules differ from those of its sources";
      advice =
          List.of(
              "Check that clusterrole-aggregation-controller runs, and that nothing else sets this"
                  + " role's rules.");
    } else if (sources.stream().allMatch(source -> source.rules().isEmpty())) {
      verdict = "No role that it selects has a rule";
      advice =
          List.of(
              "Label a role to match. Its rules will then replace any that were written by hand.");
    }
    return new Explanation(verdict, advice, details, Map.of());
  }

  private static void add(List<Line> details, String heading, List<ClusterRole> roles) {
    if (!roles.isEmpty()) {
      details.add(
          new Line(
              heading, roles.stream().map(ClusterRole::name).distinct().map(Line::of).toList()));
    }
  }

  @Override
  public boolean joinsTriage() {
    return false;
  }
}
