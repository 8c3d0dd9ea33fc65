package dev.ballast.hpa.scaling;

import dev.ballast.api.client.Scale;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Pod;
import dev.ballast.hpa.Settings;
import dev.ballast.hpa.metrics.Metric;
import dev.ballast.hpa.metrics.MetricException;
import dev.ballast.hpa.metrics.Reply;
import dev.ballast.hpa.metrics.Samples;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscalerSpec;
import io.kubernetes.client.proto.V2Autoscaling.MetricStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What an autoscaler's metrics ask for together: the largest of their proposals.
 *
 * @param replicas that size; -1 if no metric gave one
 * @param leader the metric that asks for it
 * @param statuses each metric's value, in the spec's order
 * @param faults the metrics that failed, or whose samples are in doubt
 */
public record Demand(
    int replicas, String leader, List<MetricStatus> statuses, List<Warning> faults) {
  private static final MetricStatus UNREAD = MetricStatus.newBuilder().setType("").build();

  /** Weighs {@code replies}, of which there is one for each of the spec's metrics. */
  public static Demand of(
      HorizontalPodAutoscalerSpec spec,
      Scale scale,
      List<Pod> pods,
      List<Reply> replies,
      Settings settings,
      Instant now) {
    int replicas = -1;
    String leader = "";
    List<MetricStatus> statuses = new ArrayList<>();
    List<Warning> faults = new ArrayList<>();
    for (Metric metric : Metric.of(spec)) {
      try {
        Samples samples = samples(metric, replies.get(statuses.size()), pods, settings, now);
        Tolerance tolerance = Tolerance.of(spec.getBehavior(), settings.tolerance());
        Proposal proposal =
            metric.isPerPod()
                ? new PerPodArithmetic(metric, tolerance)
                    .propose(groups(metric, pods, samples, settings, now), scale.replicas())
                : new TotalArithmetic(metric, tolerance).propose(total(samples), scale, pods);
        statuses.add(metric.status(proposal.value()));
        samples.doubt().ifPresent(doubt -> faults.add(fault(metric, doubt)));
        if (proposal.replicas() > replicas) {
          replicas = proposal.replicas();
          leader = metric.toString();
        }
      } catch (MetricException | IllegalArgumentException | ArithmeticException e) {
        statuses.add(UNREAD);
        faults.add(fault(metric, String.valueOf(e.getMessage())));
      }
    }
    return new Demand(replicas, leader, statuses, faults);
  }

  public Demand doubted(Warning fault) {
    return new Demand(
        replicas, leader, statuses, Stream.concat(faults.stream(), Stream.of(fault)).toList());
  }

  /** What forbids acting on it, if anything: with a faulty metric, a target may only grow. */
  Optional<Warning> obstacle(int current) {
    if (statuses.isEmpty()) {
      return Optional.of(new Warning("InvalidMetricSourceType", "the autoscaler has no metrics"));
    }
    return replicas < current ? faults.stream().findFirst() : Optional.empty();
  }

  private static Warning fault(Metric metric, String cause) {
    return new Warning(metric.failureReason(), "cannot use " + metric + ": " + cause);
  }

  private static Samples samples(
      Metric metric, Reply reply, List<Pod> pods, Settings settings, Instant now) {
    Map<String, Json> items =
        switch (reply) {
          case Reply.Items(var byName) -> byName;
          case Reply.Failure(String cause) -> throw new MetricException(cause);
        };
    if (metric.isPerPod() && pods.isEmpty()) {
      throw new MetricException("no pods match the target's selector");
    }
    Collection<String> names =
        metric.isPerPod()
            ? pods.stream().filter(Pod::isActive).map(pod -> pod.metadata().name()).toList()
            : items.keySet();
    Samples samples = Samples.read(metric, items, names, settings.maxAge(), now);
    if (samples.byName().isEmpty()) {
      throw new MetricException(
          samples.doubt().orElse("the samples are missing: the metrics API returned no metrics"));
    }
    return samples;
  }

  private static PodGroups groups(
      Metric metric, List<Pod> pods, Samples samples, Settings settings, Instant now) {
    PodGroups groups = PodGroups.of(metric, pods, samples, settings, now);
    if (groups.measured().isEmpty()) {
      throw new MetricException("no pod has been ready for long enough to have a sample");
    }
    return groups;
  }

  private static long total(Samples samples) {
    return samples.byName().values().stream()
        .mapToLong(Samples.Sample::millis)
        .reduce(0, Math::addExact);
  }
}
