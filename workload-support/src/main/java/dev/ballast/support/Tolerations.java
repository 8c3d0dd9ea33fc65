package dev.ballast.support;

import io.kubernetes.client.proto.V1.Taint;
import io.kubernetes.client.proto.V1.Toleration;
import java.util.List;
import java.util.Optional;

/** Matches a pod's tolerations with a node's taints. */
public final class Tolerations {
  public static final String NO_SCHEDULE = "NoSchedule";
  public static final String NO_EXECUTE = "NoExecute";

  private Tolerations() {}

  /** An empty key or effect stands for any. An unknown operator tolerates nothing. */
  public static boolean tolerates(Toleration toleration, Taint taint) {
    return (toleration.getEffect().isEmpty() || toleration.getEffect().equals(taint.getEffect()))
        && (toleration.getKey().isEmpty() || toleration.getKey().equals(taint.getKey()))
        && switch (toleration.getOperator()) {
          case "", "Equal" -> toleration.getValue().equals(taint.getValue());
          case "Exists" -> true;
          default -> false;
        };
  }

  /** The first toleration of a taint, whose {@code tolerationSeconds} is the one that counts. */
  public static Optional<Toleration> find(List<Toleration> tolerations, Taint taint) {
    return tolerations.stream().filter(it -> tolerates(it, taint)).findFirst();
  }

  /** Whether every taint that has {@code effect} is tolerated. */
  public static boolean tolerateAll(
      List<Toleration> tolerations, List<Taint> taints, String effect) {
    return taints.stream()
        .allMatch(it -> !it.getEffect().equals(effect) || find(tolerations, it).isPresent());
  }
}
