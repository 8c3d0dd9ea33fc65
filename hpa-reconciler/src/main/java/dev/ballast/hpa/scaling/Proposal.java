package dev.ballast.hpa.scaling;

import io.kubernetes.client.proto.V2Autoscaling.MetricValueStatus;

/** The size that one metric asks for, and the value behind it. */
record Proposal(int replicas, MetricValueStatus value) {
  /** Rounds a number of pods up; the cast saturates. */
  static int pods(double exact) {
    return (int) Math.ceil(exact);
  }
}
