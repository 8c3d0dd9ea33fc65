package dev.ballast.apps.statefulset;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Pod;
import dev.ballast.support.Revision;
import io.kubernetes.client.proto.V1Apps.StatefulSet;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Sets and pods in a shorthand for tables. The set is db, and minReadySeconds is 10. */
final class Samples {
  static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

  private Samples() {}

  /** The number of replicas, and then options such as {@code Parallel} and {@code partition=2}. */
  static StatefulSpec set(String text) {
    StatefulSet.Builder set = StatefulSet.newBuilder();
    set.getMetadataBuilder().setNamespace("ns").setName("db").setUid("set").setGeneration(1);
    var spec = set.getSpecBuilder().setMinReadySeconds(10);
    var strategy = spec.getUpdateStrategyBuilder().setType("RollingUpdate");
    strategy.getRollingUpdateBuilder().setPartition(0);
    for (String word : text.split(" ", -1)) {
      String[] option = word.split("=", -1);
      int value = option.length > 1 ? Integer.parseInt(option[1]) : 0;
      switch (option[0]) {
        case "Parallel" -> spec.setPodManagementPolicy(word);
        case "OnDelete" -> strategy.setType(word).clearRollingUpdate();
        case "partition" -> strategy.getRollingUpdateBuilder().setPartition(value);
        case "max" ->
            strategy.getRollingUpdateBuilder().getMaxUnavailableBuilder().setIntVal(value);
        case "start" -> spec.getOrdinalsBuilder().setStart(value);
        case "history" -> spec.setRevisionHistoryLimit(value);
        case "cure" ->
            set.getMetadataBuilder().putAnnotations(StatefulSpec.REPLACE_STUCK_PODS, "true");
        case "current" -> {
          strategy.clearRollingUpdate();
          set.getStatusBuilder().setCurrentReplicas(value);
        }
        default -> spec.setReplicas(Integer.parseInt(word));
      }
    }
    return StatefulSpec.of(set.build());
  }

  /** {@code revisions} is the current and the update revision, such as {@code ab}. */
  static Replicas replicas(String set, String revisions, String pods) {
    List<Pod> all =
        pods == null
            ? List.of()
            : Stream.of(pods.split(" ", -1)).map(it -> pod(it, NOW.minusSeconds(3600))).toList();
    return Replicas.of(set(set), all, revisions.substring(0, 1), revisions.substring(1), NOW);
  }

  /**
   * An ordinal, a revision and marks, such as {@code 2a-}. A pod is available, unless it is unready
   * (-), young (~), pending (?), pending after it has run (!) or failed (x). It may be terminating
   * (t).
   */
  static Pod pod(String text, Instant created) {
    String index = text.replaceFirst("\\D.*", "");
    String revision = text.substring(index.length(), index.length() + 1);
    String marks = text.substring(index.length() + 1);
    var metadata =
        new Metadata(
            new Key("ns", "db-" + index),
            text + created,
            "1",
            0,
            Map.of(Revision.POD_LABEL, revision),
            List.of(),
            List.of(),
            created,
            marks.contains("t") ? NOW : null);
    Pod.Phase phase =
        marks.contains("x")
            ? Pod.Phase.FAILED
            : marks.matches(".*[?!].*") ? Pod.Phase.PENDING : Pod.Phase.RUNNING;
    boolean ready = phase == Pod.Phase.RUNNING && !marks.contains("-");
    return new Pod(
        metadata,
        "node",
        phase,
        created,
        ready,
        marks.contains("~") ? NOW.minusSeconds(1) : created,
        marks.contains("!") ? 1 : 0,
        0,
        0,
        new Pod.Requests(Map.of(), List.of()),
        null,
        null);
  }

  static boolean neverStarted(Pod pod) {
    return pod.restarts() == 0;
  }

  static int index(Pod pod) {
    return Ordinal.of(pod.metadata().name()).orElseThrow().index();
  }
}
