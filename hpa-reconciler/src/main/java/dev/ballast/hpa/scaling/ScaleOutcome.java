package dev.ballast.hpa.scaling;

import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscalerSpec;
import io.kubernetes.client.proto.V2Autoscaling.MetricStatus;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * The outcome of one look at an autoscaler's target.
 *
 * @param current the target's size; empty if it could not be read
 * @param desired the size that it should have; empty if that could not be worked out
 * @param why the reason for a change of size
 * @param conditions the conditions that the look settled; a later one replaces an earlier one
 * @param metrics the metrics' values
 * @param warnings the events to record
 */
public record ScaleOutcome(
    OptionalInt current,
    OptionalInt desired,
    String why,
    List<Condition> conditions,
    List<MetricStatus> metrics,
    List<Warning> warnings) {

  public static ScaleOutcome noTarget(String cause) {
    var warning = new Warning("FailedGetScale", "cannot read the target's size: " + cause);
    return new ScaleOutcome(
        OptionalInt.empty(),
        OptionalInt.empty(),
        "",
        List.of(Condition.failed(Condition.ABLE, warning)),
        List.of(),
        List.of(warning));
  }

  /** The outcome on a target that is switched off or out of range, which needs no metrics. */
  public static Optional<ScaleOutcome> byRange(HorizontalPodAutoscalerSpec spec, int current) {
    int bound = Behavior.inRange(spec, current);
    if (bound == current) {
      return Optional.empty();
    }
    String why =
        "Current number of replicas "
            + (current > bound ? "above Spec.MaxReplicas" : "below Spec.MinReplicas");
    return Optional.of(
        new ScaleOutcome(
            OptionalInt.of(current),
            OptionalInt.of(current == 0 ? 0 : bound),
            why,
            current == 0
                ? List.of(Condition.GOT_SCALE, Condition.DISABLED)
                : List.of(Condition.GOT_SCALE),
            List.of(),
            List.of()));
  }

  public static ScaleOutcome badSelector(int current, Warning cause) {
    return inactive(current, cause, List.of(), List.of(cause));
  }

  static ScaleOutcome inactive(
      int current, Warning cause, List<MetricStatus> metrics, List<Warning> faults) {
    var summary = new Warning("FailedComputeMetricsReplicas", cause.message());
    return new ScaleOutcome(
        OptionalInt.of(current),
        OptionalInt.empty(),
        "",
        List.of(Condition.GOT_SCALE, Condition.failed(Condition.ACTIVE, cause)),
        metrics,
        plus(faults, summary));
  }

  static ScaleOutcome byMetrics(int current, Demand demand, Behavior.Step step) {
    var active =
        new Condition(
            Condition.ACTIVE,
            true,
            "ValidMetricFound",
            "the size follows "
                + demand.leader()
                + (demand.faults().isEmpty()
                    ? ""
                    : ", but not down: " + demand.faults().getFirst().message()));
    return new ScaleOutcome(
        OptionalInt.of(current),
        OptionalInt.of(step.replicas()),
        step.replicas() > current ? demand.leader() + " above target" : "All metrics below target",
        List.of(step.stabilized(), active, step.limited()),
        demand.statuses(),
        demand.faults());
  }

  public boolean rescales() {
    return desired.isPresent() && !desired.equals(current);
  }

  public ScaleOutcome warning(Warning warning) {
    return new ScaleOutcome(current, desired, why, conditions, metrics, plus(warnings, warning));
  }

  public ScaleOutcome carriedOut() {
    var done =
        new Condition(
            Condition.ABLE,
            true,
            "SucceededRescale",
            "the target was scaled to " + desired.orElseThrow());
    return new ScaleOutcome(current, desired, why, plus(conditions, done), metrics, warnings);
  }

  public ScaleOutcome refused(String cause) {
    var failed =
        new Condition(
            Condition.ABLE, false, "FailedUpdateScale", "cannot scale the target: " + cause);
    var warning = new Warning("FailedRescale", announcement() + "; error: " + cause);
    return new ScaleOutcome(
        current,
        OptionalInt.empty(),
        why,
        plus(conditions, failed),
        metrics,
        plus(warnings, warning));
  }

  /** The event's text, in the shape that alerts match. */
  public String announcement() {
    return "New size: " + desired.orElseThrow() + "; reason: " + why;
  }

  private static <T> List<T> plus(List<T> items, T last) {
    return Stream.concat(items.stream(), Stream.of(last)).toList();
  }
}
