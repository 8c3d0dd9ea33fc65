package dev.ballast.hpa.scaling;

import dev.ballast.api.object.Pod;
import dev.ballast.hpa.metrics.Metric;
import dev.ballast.hpa.metrics.MetricException;
import dev.ballast.hpa.metrics.Quantities;
import io.kubernetes.client.proto.V2Autoscaling.MetricValueStatus;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Sizes a target by a metric that each of its pods has: Resource, ContainerResource or Pods. */
record PerPodArithmetic(Metric metric, Tolerance tolerance) {
  private static final BigInteger HUNDRED = BigInteger.valueOf(100);

  /**
   * Multiplies the pods by the ratio of the metric to its target: 3 pods at 200m, for a target of
   * 100m, ask for 6.
   *
   * <p>Pods without a value are assumed to pull against the change. If one of 4 pods has no sample
   * and the others use 140m, it counts as idle: the mean is 105m, and nothing is scaled.
   */
  Proposal propose(PodGroups groups, int current) {
    List<PodGroups.Usage> usages = new ArrayList<>(groups.measured());
    var value = MetricValueStatus.newBuilder().setAverageValue(Quantities.of(mean(usages)));
    if (metric.isUtilization()) {
      value.setAverageUtilization((int) level(usages));
    }

    double first = ratio(usages);
    if (first > 1) {
      groups.missing().forEach(pod -> usages.add(new PodGroups.Usage(pod, 0)));
      groups.unready().forEach(pod -> usages.add(new PodGroups.Usage(pod, 0)));
    } else if (first < 1) {
      groups.missing().forEach(pod -> usages.add(new PodGroups.Usage(pod, busy(pod))));
    }
    double ratio = ratio(usages);
    int replicas = Proposal.pods(ratio * usages.size());
    boolean assumed = usages.size() > groups.measured().size();
    boolean contrary =
        first > 1 ? ratio < 1 || replicas < current : ratio > 1 || replicas > current;
    boolean stays = tolerance.covers(ratio) || (assumed && contrary);
    return new Proposal(stays ? current : replicas, value.build());
  }

  private double ratio(List<PodGroups.Usage> usages) {
    return (double) level(usages) / metric.goal();
  }

  /** The metric in its target's unit: a whole percentage of the requests, or the mean. */
  private long level(List<PodGroups.Usage> usages) {
    if (!metric.isUtilization()) {
      return mean(usages);
    }
    BigInteger requested = sum(usages.stream().map(usage -> request(usage.pod())));
    if (requested.signum() == 0) {
      throw new MetricException("the pods request no " + metric.name());
    }
    BigInteger percent = used(usages).multiply(HUNDRED).divide(requested);
    return percent.min(BigInteger.valueOf(Integer.MAX_VALUE)).longValue();
  }

  private static long mean(List<PodGroups.Usage> usages) {
    return used(usages).divide(BigInteger.valueOf(usages.size())).longValue();
  }

  private static BigInteger used(List<PodGroups.Usage> usages) {
    return sum(usages.stream().map(PodGroups.Usage::millis));
  }

  // A few thousand pods' memory, in thousandths of a byte and times 100, overflows a long.
  private static BigInteger sum(Stream<Long> amounts) {
    return amounts.map(BigInteger::valueOf).reduce(BigInteger.ZERO, BigInteger::add);
  }

  private long busy(Pod pod) {
    return metric.isUtilization()
        ? Math.multiplyExact(request(pod), Math.max(100, metric.goal())) / 100
        : metric.goal();
  }

  private long request(Pod pod) {
    String whole = pod.requests().pod().get(metric.name());
    if (whole != null && metric.container().isEmpty()) {
      return Quantities.millis(whole);
    }
    List<Pod.Container> containers =
        pod.requests().containers().stream()
            .filter(it -> metric.container().isEmpty() || it.name().equals(metric.container()))
            .toList();
    if (containers.isEmpty()) {
      throw new MetricException(
          "pod " + pod.metadata().name() + " has no container " + metric.container());
    }
    long sum = 0;
    for (Pod.Container container : containers) {
      String request = container.requests().get(metric.name());
      if (request == null) {
        throw new MetricException(
            "missing request for %s in container %s of pod %s"
                .formatted(metric.name(), container.name(), pod.metadata().name()));
      }
      sum = Math.addExact(sum, Quantities.millis(request));
    }
    return sum;
  }
}
