package dev.ballast.apps.daemonset;

import dev.ballast.api.Result;
import dev.ballast.apps.daemonset.NodeState.Counts;
import dev.ballast.apps.daemonset.Placement.Fit;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One DaemonSet's {@link NodeState}s, with running totals, so that a change to one node costs the
 * same on 5,000 nodes as on five. Nodes come in the order of their names, so a step that is
 * repeated after a lost reply picks the same ones.
 */
final class NodeLedger {
  private record Timer(Instant due, String node) {}

  private final DaemonSpec set;
  private final Map<String, NodeState> states = new HashMap<>();
  private final Map<Stage, Set<String>> desired = new EnumMap<>(Stage.class);
  private final Map<Stage, Set<String>> undesired = new EnumMap<>(Stage.class);
  private final Set<String> lacking = new TreeSet<>();
  private final Set<String> crowded = new TreeSet<>();
  private final NavigableSet<Timer> timers =
      new TreeSet<>(Comparator.comparing(Timer::due).thenComparing(Timer::node));
  private final Map<String, Integer> podsByHash = new HashMap<>();
  private Counts counts = Counts.NONE;
  private int serving;

  NodeLedger(DaemonSpec set) {
    this.set = set;
  }

  /** Fills the ledger. {@code backoffEnds} gives the end of each node's back-off. */
  void putAll(
      Collection<DaemonNode> nodes,
      Collection<DaemonPod> pods,
      Function<String, Instant> backoffEnds,
      Instant now) {
    Map<String, List<DaemonPod>> byNode = new HashMap<>();
    pods.stream()
        .filter(set::owns)
        .forEach(pod -> byNode.computeIfAbsent(pod.node(), _ -> new ArrayList<>(1)).add(pod));
    for (DaemonNode node : nodes) {
      String name = node.metadata().name();
      put(
          name,
          node,
          Objects.requireNonNullElse(byNode.remove(name), List.of()),
          backoffEnds.apply(name),
          now);
    }
    byNode.forEach((name, stranded) -> put(name, null, stranded, Instant.EPOCH, now));
  }

  /** Replaces what is known about one node, which is null if it is gone. */
  void put(
      String name,
      @Nullable DaemonNode node,
      List<DaemonPod> pods,
      Instant backoffEnd,
      Instant now) {
    NodeState before = states.remove(name);
    if (before != null) {
      count(name, before, -1);
    }
    Fit fit = set.placement().fit(node);
    if (!name.isEmpty() && (fit == Fit.RUN || !pods.isEmpty())) {
      NodeState state = NodeState.of(set, fit, pods, backoffEnd, now);
      states.put(name, state);
      count(name, state, 1);
    }
  }

  DaemonSpec set() {
    return set;
  }

  Counts counts() {
    return counts;
  }

  /** How many nodes have an available pod, whether or not they should. */
  int serving() {
    return serving;
  }

  /** The state of a node that the ledger has named. */
  NodeState state(String node) {
    return Objects.requireNonNull(states.get(node), node);
  }

  List<DaemonPod> podsOn(String node) {
    NodeState state = states.get(node);
    return state == null ? List.of() : state.pods();
  }

  /** The nodes at a stage other than {@link Stage#DONE} that should run a pod. */
  Set<String> desired(Stage stage) {
    return desired.getOrDefault(stage, Set.of());
  }

  /** Those that should not. */
  Set<String> undesired(Stage stage) {
    return undesired.getOrDefault(stage, Set.of());
  }

  int count(Stage... stages) {
    return Stream.of(stages).mapToInt(it -> desired(it).size() + undesired(it).size()).sum();
  }

  /** The first nodes that need a pod. */
  List<String> lacking(int limit) {
    return lacking.stream().limit(limit).toList();
  }

  /** The first pods that must go whatever the rollout does. */
  List<DaemonPod> surplus(int limit) {
    return crowded.stream().flatMap(node -> state(node).surplus().stream()).limit(limit).toList();
  }

  /** Whether each node has the pods that it should, so that a rollout may go on. */
  boolean isTidy() {
    return lacking.isEmpty() && crowded.isEmpty();
  }

  boolean hasPodsOf(String hash) {
    return podsByHash.containsKey(hash);
  }

  /** The nodes whose state time alone has changed. */
  List<String> due(Instant now) {
    return timers.stream().takeWhile(it -> !it.due().isAfter(now)).map(Timer::node).toList();
  }

  Result nextDue() {
    return timers.isEmpty() ? Result.done() : Result.againAt(timers.getFirst().due());
  }

  private void count(String node, NodeState state, int sign) {
    counts = counts.plus(sign, state.counts());
    serving += state.serving() ? sign : 0;
    if (state.stage() != Stage.DONE) {
      file(
          (state.fit() == Fit.RUN ? desired : undesired)
              .computeIfAbsent(state.stage(), _ -> new TreeSet<>()),
          node,
          sign);
    }
    if (state.lacksPod()) {
      file(lacking, node, sign);
    }
    if (!state.surplus().isEmpty()) {
      file(crowded, node, sign);
    }
    if (state.due() != null) {
      file(timers, new Timer(state.due(), node), sign);
    }
    for (DaemonPod pod : state.pods()) {
      podsByHash.merge(pod.hash(), sign, (one, other) -> one + other == 0 ? null : one + other);
    }
  }

  private static <E> void file(Set<E> set, E element, int sign) {
    var _ = sign > 0 ? set.add(element) : set.remove(element);
  }
}
