package dev.ballast.policy.roles;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.command.Explanation;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Selector;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AggregationTest {
  private final Map<String, ClusterRole> roles = new HashMap<>();

  /** Each selector is a list of names, and each letter of {@code rules} a rule. */
  private void put(String name, String rules, boolean applied, String... selectors) {
    Metadata metadata =
        Metadata.of(
            Json.of(Map.of("metadata", Map.of("name", name, "labels", Map.of("name", name)))));
    roles.put(
        name,
        new ClusterRole(
            metadata,
            Stream.of(selectors).map(names -> Selector.parse("name in (" + names + ")")).toList(),
            rules.chars().mapToObj(Character::toString).map(Json::of).toList(),
            applied));
  }

  private String rules(String name) {
    return roles.get(name).rules().stream().map(Json::text).collect(Collectors.joining());
  }

  /** Reconciles in a random order until nothing changes, and returns the number of writes. */
  private int settle(Random random) {
    for (int writes = 0; writes < 500; writes++) {
      var aggregation = new Aggregation(roles.values());
      List<ClusterRole> wrong =
          roles.values().stream()
              .filter(it -> it.isAggregated() && aggregation.change(it).isPresent())
              .toList();
      if (wrong.isEmpty()) {
        return writes;
      }
      ClusterRole role = wrong.get(random.nextInt(wrong.size()));
      roles.put(
          role.name(),
          new ClusterRole(
              role.metadata(), role.selectors(), aggregation.change(role).orElseThrow(), true));
    }
    throw new AssertionError("the roles never settle: " + roles);
  }

  private int settle() {
    return settle(new Random(1));
  }

  @Test
  void rulesComeBySelectorThenByNameWithoutRepeatsAndAlongChains() {
    put("a", "xy", false);
    put("b", "yz", false);
    put("c", "w", false);
    put("view", "", false, "c,view", "b,a");
    put("edit", "", false, "view");
    settle();
    assertThat(List.of(rules("view"), rules("edit"))).containsOnly("wxyz");
    assertThat(RoleExplainer.explain(roles.get("view"), List.copyOf(roles.values())).details())
        .anySatisfy(line ->
            assertThat(line.children())
                .extracting(Explanation.Line::text)
                .containsExactly("c", "a", "b"));
  }

  @Test
  void rulesWrittenByHandStayUntilARoleMatches() {
    put("view", "h", false, "a");
    assertThat(settle()).isZero();
    put("a", "x", false);
    settle();
    assertThat(rules("view")).isEqualTo("x");
    roles.remove("a");
    settle();
    assertThat(rules("view")).isEmpty();
  }

  @Test
  void aCycleLosesAWithdrawnRuleAndKeepsTheRest() {
    put("source", "k", false);
    put("a", "wk", true, "b", "source");
    put("b", "wk", true, "a");
    settle();
    assertThat(List.of(rules("a"), rules("b"))).containsOnly("k");
  }

  @Test
  void aTakeoverWithdrawsNothingThatWasWrittenByHandInACycle() {
    put("a", "h", false, "b");
    put("b", "h", true, "a");
    assertThat(settle()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"xy", "yx"})
  void aSettledCycleIsNotRewrittenInAnotherOrder(String order) {
    put("x", "x", false);
    put("y", "y", false);
    put("a", order, true, "b", "x");
    put("b", order, true, "a", "y");
    assertThat(settle()).isZero();
  }

  @Property(seed = "1", tries = 300)
  void anyGraphSettlesOnTheRulesThatCanBeReached(@ForAll long seed) {
    var random = new Random(seed);
    roles.clear();
    List<String> names = List.of("a", "b", "c", "d", "e", "x", "y", "z");
    Map<String, List<String>> edges = new HashMap<>();
    for (String name : names) {
      boolean plain = name.compareTo("x") >= 0;
      edges.put(
          name,
          plain
              ? List.of()
              : random.ints(1 + random.nextInt(3), 0, names.size()).mapToObj(names::get).toList());
      put(
          name,
          plain ? name : "wzyx".substring(random.nextInt(5)),
          !plain,
          edges.get(name).toArray(String[]::new));
    }

    settle(random);

    for (String name : names) {
      Set<String> reached = new HashSet<>(Set.of(name));
      names.forEach(_ -> List.copyOf(reached).forEach(it -> reached.addAll(edges.get(it))));
      reached.retainAll(Set.of("x", "y", "z"));
      assertThat(roles.get(name).rules())
          .extracting(Json::text)
          .containsExactlyInAnyOrderElementsOf(reached);
    }
  }
}
