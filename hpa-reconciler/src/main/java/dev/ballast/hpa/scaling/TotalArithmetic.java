package dev.ballast.hpa.scaling;

import dev.ballast.api.client.Scale;
import dev.ballast.api.object.Pod;
import dev.ballast.hpa.metrics.Metric;
import dev.ballast.hpa.metrics.MetricException;
import dev.ballast.hpa.metrics.Quantities;
import io.kubernetes.client.proto.V2Autoscaling.MetricValueStatus;
import java.util.List;

/** Sizes a target by a metric that has one value for all of its pods: Object or External. */
record TotalArithmetic(Metric metric, Tolerance tolerance) {
  Proposal propose(long total, Scale scale, List<Pod> pods) {
    return metric.isTotal() ? byValue(total, scale.replicas(), pods) : byShare(total, scale);
  }

  /** A latency of 300m, for a target of 100m, asks for three times the pods that now serve. */
  private Proposal byValue(long total, int current, List<Pod> pods) {
    var value = MetricValueStatus.newBuilder().setValue(Quantities.of(total)).build();
    double ratio = (double) total / metric.goal();
    if (current == 0) {
      return new Proposal(Proposal.pods(ratio), value);
    }
    if (tolerance.covers(ratio)) {
      return new Proposal(current, value);
    }
    if (pods.isEmpty()) {
      throw new MetricException("no pods match the target's selector");
    }
    long serving =
        pods.stream().filter(pod -> pod.phase() == Pod.Phase.RUNNING && pod.ready()).count();
    return new Proposal(Proposal.pods(ratio * serving), value);
  }

  /** A queue of 100, at 30 for each pod, asks for 4. */
  private Proposal byShare(long total, Scale scale) {
    long share = Math.ceilDiv(total, Math.max(1, scale.statusReplicas()));
    var value = MetricValueStatus.newBuilder().setAverageValue(Quantities.of(share)).build();
    if (!carries(scale.statusReplicas(), total)) {
      return new Proposal(Proposal.pods((double) total / metric.goal()), value);
    }
    // A rollout's surge is not demand, unless the load is too much without it.
    return new Proposal(
        carries(scale.replicas(), total)
            ? scale.replicas()
            : Math.max(scale.replicas(), scale.statusReplicas()),
        value);
  }

  private boolean carries(int replicas, long total) {
    return tolerance.covers(total / ((double) metric.goal() * replicas));
  }
}
