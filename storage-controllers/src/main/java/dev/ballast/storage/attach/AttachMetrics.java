package dev.ballast.storage.attach;

import dev.ballast.api.Metrics;
import dev.ballast.storage.attach.AttachRules.Step;
import dev.ballast.storage.shared.CountGauge;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.inject.Inject;
import javax.inject.Singleton;

/** The series of attaching and detaching, under upstream's names. */
@Singleton
final class AttachMetrics {
  private static final double[] SECONDS = {.1, .25, .5, 1, 2.5, 5, 10, 15, 25, 50, 120, 300, 600};

  private record Operation(boolean attaches, String plugin, boolean migrated, Instant began) {}

  private record Counted(List<List<String>> states, List<List<String>> inUse) {
    static final Counted NOTHING = new Counted(List.of(), List.of());
  }

  private final InstantSource clock;
  private final CountGauge states;
  private final CountGauge inUse;
  private final Metrics.Gauge forced;
  private final Map<Step, Integer> forcedSoFar = new EnumMap<>(Step.class);
  private final Metrics.Histogram durations;
  private final Map<String, Counted> counted = new ConcurrentHashMap<>();
  private final Map<String, Map<String, Operation>> underWay = new ConcurrentHashMap<>();

  @Inject
  AttachMetrics(Metrics metrics, InstantSource clock) {
    this.clock = clock;
    states =
        new CountGauge(
            metrics,
            "attachdetach_controller_total_volumes",
            "Disks that are wanted on a node, or attached to one.",
            "plugin_name",
            "state");
    inUse =
        new CountGauge(
            metrics,
            "storage_count_attachable_volumes_in_use",
            "Disks that a node's pods need.",
            "node",
            "volume_plugin");
    // A counter would get the suffix _total, which upstream's name lacks.
    forced =
        metrics.gauge(
            "attach_detach_controller_attachdetach_controller_forced_detaches",
            "Disks that were detached while in use.",
            List.of("reason"));
    durations =
        metrics.histogram(
            "storage_operation_duration_seconds",
            "How long attaching and detaching took.",
            SECONDS,
            List.of("volume_plugin", "operation_name", "status", "migrated"));
    // An alert on increase() misses the first value of a new series.
    Stream.of(Step.FORCE_ON_TIMEOUT, Step.FORCE_OUT_OF_SERVICE)
        .forEach(step -> forced.set(0, reason(step)));
  }

  /** Counts a node's disks anew, and times the operations that have ended. */
  void observe(String node, List<Move> moves) {
    List<Placement> placements = moves.stream().map(Move::placement).toList();
    List<String> wanted =
        placements.stream()
            .filter(it -> it.want() != null)
            .map(it -> it.plugin().intern())
            .toList();
    Stream<String> present =
        placements.stream().filter(Placement::isPresent).map(it -> it.plugin().intern());
    var now =
        new Counted(
            Stream.concat(
                    wanted.stream().map(it -> List.of(it, "desired_state_of_world")),
                    present.map(it -> List.of(it, "actual_state_of_world")))
                .toList(),
            wanted.stream().map(plugin -> List.of(node, plugin)).toList());
    Counted before =
        Objects.requireNonNullElse(
            moves.isEmpty() ? counted.remove(node) : counted.put(node, now), Counted.NOTHING);
    states.replace(before.states, now.states);
    inUse.replace(before.inUse, now.inUse);
    underWay.computeIfPresent(
        node,
        (_, operations) -> {
          Map<String, Step> steps =
              moves.stream().collect(Collectors.toMap(move -> move.placement().id(), Move::step));
          operations
              .entrySet()
              .removeIf(it -> ends(it.getValue(), steps.getOrDefault(it.getKey(), Step.NOTHING)));
          return operations.isEmpty() ? null : operations;
        });
  }

  private boolean ends(Operation operation, Step step) {
    if (operation.attaches ? step == Step.AWAIT_ATTACH : step == Step.AWAIT_DETACH) {
      return false;
    }
    boolean done =
        operation.attaches
            ? step == Step.LIST || step == Step.KEEP
            : step == Step.NOTHING || step == Step.CREATE;
    if (done) {
      record(operation, "success");
    }
    return true;
  }

  void begin(String node, Move move) {
    Want want = move.placement().want();
    var operation =
        new Operation(
            want != null,
            move.placement().plugin(),
            want != null && want.source().migrated(),
            clock.instant());
    underWay
        .computeIfAbsent(node, _ -> new ConcurrentHashMap<>())
        .put(move.placement().id(), operation);
  }

  void failed(String node, Move move) {
    Optional.ofNullable(underWay.get(node))
        .map(operations -> operations.remove(move.placement().id()))
        .ifPresent(operation -> record(operation, "fail-unknown"));
  }

  synchronized void forced(Step step) {
    forced.set(forcedSoFar.merge(step, 1, Integer::sum), reason(step));
  }

  private static String reason(Step step) {
    return step == Step.FORCE_ON_TIMEOUT ? "timeout" : "out-of-service";
  }

  private void record(Operation operation, String status) {
    durations.observe(
        Duration.between(operation.began, clock.instant()).toMillis() / 1000.0,
        operation.plugin,
        operation.attaches ? "volume_attach" : "volume_detach",
        status,
        String.valueOf(operation.migrated));
  }
}
