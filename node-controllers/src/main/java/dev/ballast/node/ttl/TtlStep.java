package dev.ballast.node.ttl;

import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** A value of the TTL annotation, and the cluster sizes that allow it. Neighbours overlap. */
enum TtlStep {
  NONE(0, 0, 100),
  SHORT(15, 90, 500),
  MEDIUM(30, 450, 1000),
  LONG(60, 900, 2000),
  LONGEST(300, 1800, Integer.MAX_VALUE);

  private final int seconds;
  private final String annotation;
  private final int fewest;
  private final int most;

  TtlStep(int seconds, int fewest, int most) {
    this.seconds = seconds;
    annotation = String.valueOf(seconds);
    this.fewest = fewest;
    this.most = most;
  }

  static Optional<TtlStep> of(String annotation) {
    return Stream.of(values()).filter(step -> step.annotation().equals(annotation)).findFirst();
  }

  String annotation() {
    return annotation;
  }

  /** This step if it suits so many nodes, else the nearest that does. */
  TtlStep suiting(int nodes) {
    return Stream.of(values())
        .filter(step -> step.fewest <= nodes && nodes <= step.most)
        .min(Comparator.comparingInt(step -> Math.abs(step.seconds - seconds)))
        .orElseThrow();
  }
}
