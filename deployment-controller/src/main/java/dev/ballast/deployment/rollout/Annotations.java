package dev.ballast.deployment.rollout;

import io.kubernetes.client.proto.Meta.ObjectMeta;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** The annotations in which Deployments and their ReplicaSets keep their state. */
public final class Annotations {
  public static final String REVISION = "deployment.kubernetes.io/revision";
  static final String HISTORY = "deployment.kubernetes.io/revision-history";
  static final String DESIRED_REPLICAS = "deployment.kubernetes.io/desired-replicas";
  static final String MAX_REPLICAS = "deployment.kubernetes.io/max-replicas";
  static final String ROLLBACK_TO = "deprecated.deployment.rollback.to";

  private static final Set<String> NOT_COPIED =
      Set.of(
          REVISION,
          HISTORY,
          DESIRED_REPLICAS,
          MAX_REPLICAS,
          ROLLBACK_TO,
          RollbackMarks.COMPLETED,
          RollbackMarks.ROLLED_BACK,
          "kubectl.kubernetes.io/last-applied-configuration");

  private static final int LONGEST_HISTORY = 2000;

  private Annotations() {}

  /** The annotation's value, if it is a number and not negative. */
  static OptionalLong number(ObjectMeta metadata, String key) {
    String text = metadata.getAnnotationsOrDefault(key, "");
    try {
      long number = text.isEmpty() ? -1 : Long.parseLong(text);
      return number < 0 ? OptionalLong.empty() : OptionalLong.of(number);
    } catch (NumberFormatException _) {
      return OptionalLong.empty();
    }
  }

  static int count(ObjectMeta metadata, String key, int fallback) {
    return (int) Math.min(Integer.MAX_VALUE, number(metadata, key).orElse(fallback));
  }

  public static long revision(ObjectMeta metadata) {
    return number(metadata, REVISION).orElse(0);
  }

  /** The annotations that travel between a Deployment and its current ReplicaSet. */
  static Map<String, String> copied(ObjectMeta metadata) {
    Map<String, String> copied = new HashMap<>(metadata.getAnnotationsMap());
    copied.keySet().removeAll(NOT_COPIED);
    return copied;
  }

  /** Adds a revision to a history, and drops the oldest ones that no longer fit. */
  static String appended(String history, long revision) {
    String all = history.isEmpty() ? Long.toString(revision) : history + "," + revision;
    int excess = all.length() - LONGEST_HISTORY;
    return excess <= 0 ? all : all.substring(all.indexOf(',', excess - 1) + 1);
  }
}
