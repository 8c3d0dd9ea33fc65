package dev.ballast.policy.roles;

import dev.ballast.api.object.Json;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Works out the rules of aggregated roles from one view of all roles.
 *
 * <p>A role gets the stored rules of its sources, so a chain fills link by link. Roles that
 * aggregate each other would hand a withdrawn rule round for ever that way. Such a cycle is filled
 * from empty instead, which leaves only the rules that come from outside it.
 */
final class Aggregation {
  private final List<ClusterRole> roles;
  private final Map<String, List<ClusterRole>> sources = new HashMap<>();

  Aggregation(Collection<ClusterRole> roles) {
    this.roles = roles.stream().sorted(Comparator.comparing(ClusterRole::name)).toList();
  }

  /** The other roles that it selects: selector by selector, and by name. */
  List<ClusterRole> sourcesOf(ClusterRole role) {
    return sources.computeIfAbsent(
        role.name(),
        name ->
            role.selectors().stream()
                .flatMap(selector ->
                    roles.stream().filter(it -> selector.matches(it.metadata().labels())))
                .filter(it -> !it.name().equals(name))
                .toList());
  }

  /**
   * The roles that both feed this one and are fed by it, itself among them; none if it is in no
   * cycle.
   */
  List<ClusterRole> cycleOf(ClusterRole role) {
    Set<String> feeding = feeding(role);
    return !feeding.contains(role.name())
        ? List.of()
        : roles.stream()
            .filter(it -> feeding.contains(it.name()) && feeding(it).contains(role.name()))
            .toList();
  }

  /** The aggregated roles from which rules can reach this one. */
  private Set<String> feeding(ClusterRole role) {
    Set<String> found = new HashSet<>();
    Deque<ClusterRole> open = new ArrayDeque<>(List.of(role));
    while (!open.isEmpty()) {
      for (ClusterRole source : sourcesOf(open.pop())) {
        if (source.isAggregated() && found.add(source.name())) {
          open.push(source);
        }
      }
    }
    return found;
  }

  /**
   * The rules to write, if any must be. Rules that others wrote stay while nothing replaces them.
   */
  Optional<List<Json>> change(ClusterRole role) {
    return Optional.of(rulesOf(role))
        .filter(rules -> !rules.equals(role.rules()) && (!rules.isEmpty() || role.applied()));
  }

  private List<Json> rulesOf(ClusterRole role) {
    List<ClusterRole> cycle = cycleOf(role);
    if (cycle.isEmpty()) {
      return gather(role, Map.of());
    }
    // With no rule from outside, those written by hand stay, and so are the cycle's only source.
    Map<String, List<Json>> fromOutside = fillFromEmpty(cycle, _ -> List.of());
    Map<String, List<Json>> filled =
        fromOutside.values().stream().allMatch(List::isEmpty)
            ? fillFromEmpty(cycle, it -> it.applied() ? List.of() : it.rules())
            : fromOutside;
    // A cycle has several stable orders. Keeping the stored one spares a write at each handover.
    boolean settled =
        cycle.stream()
            .allMatch(it ->
                it.rules().equals(gather(it, Map.of()))
                    && Set.copyOf(it.rules())
                        .equals(Set.copyOf(filled.getOrDefault(it.name(), List.of()))));
    return settled ? role.rules() : filled.getOrDefault(role.name(), List.of());
  }

  private Map<String, List<Json>> fillFromEmpty(
      List<ClusterRole> cycle, Function<ClusterRole, List<Json>> ifNone) {
    Map<String, List<Json>> filled = new HashMap<>();
    cycle.forEach(role -> filled.put(role.name(), List.of()));
    // Every rule has gone round after one pass for each role. As many more let the order settle.
    boolean moved = true;
    for (int pass = 0; moved && pass < 2 * cycle.size(); pass++) {
      moved = false;
      for (ClusterRole role : cycle) {
        List<Json> gathered = gather(role, filled);
        List<Json> rules = gathered.isEmpty() ? ifNone.apply(role) : gathered;
        moved |= !rules.equals(filled.put(role.name(), rules));
      }
    }
    return filled;
  }

  private List<Json> gather(ClusterRole role, Map<String, List<Json>> inPlaceOfStored) {
    return sourcesOf(role).stream()
        .flatMap(source -> inPlaceOfStored.getOrDefault(source.name(), source.rules()).stream())
        .distinct()
        .toList();
  }
}
