package dev.ballast.bench;

import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import dev.ballast.bench.report.Figure;
import dev.ballast.cluster.Mirror;
import dev.ballast.cluster.Waiting;
import dev.ballast.testkit.Manifest;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;

/** How soon deleted pods free their quota, and in how many writes. */
final class Quotas {
  private static final ResourceType QUOTAS =
      new ResourceType("", "v1", "ResourceQuota", "resourcequotas", true);
  private static final int SINGLES = 5;

  /** Keeps one round of deletions from sharing a write with the round before. */
  private static final Duration REST = Duration.ofSeconds(1);

  /** When each figure was first seen in the quota. */
  private final NavigableMap<Integer, Long> seenAt = new ConcurrentSkipListMap<>();

  private final Stage stage;
  private final Running running;
  private int pods;

  private Quotas(Stage stage, Running running, int pods) {
    this.stage = stage;
    this.running = running;
    this.pods = pods;
  }

  static List<Figure> measure(Subject subject, int size) throws IOException {
    try (var stage = new Stage()) {
      int pods = size + SINGLES;
      // No node has them, so a deletion is complete when it is answered.
      Stage.each(
          pods,
          n -> stage.create(0, Manifest.pod(Stage.app(n), "app").with("spec.nodeName", "nowhere")));
      stage.create(0, Manifest.of(QUOTAS, "team").with("spec.hard.pods", pods));
      try (Running running = subject.start(stage.cluster, "--controllers=resourcequota")) {
        return new Quotas(stage, running, pods).run(size);
      }
    }
  }

  private List<Figure> run(int size) throws IOException {
    Mirror.Listener listener =
        (quota, _) -> {
          if (quota.has("status", "used", "pods")) {
            // A quantity of 1000 is spelled 1k.
            seenAt.putIfAbsent(
                Integer.valueOf(quota.text("status", "used", "pods").replace("k", "000")),
                System.nanoTime());
          }
        };
    try (Mirror _ = stage.api.mirror(Stage.collection(QUOTAS, Stage.namespace(0)), listener)) {
      running.await("the pods are counted", () -> seenAt.containsKey(pods));
      double single = 0;
      for (int i = 0; i < SINGLES; i++) {
        single = Math.max(single, longestWait(1));
      }
      int before = stage.writes().size();
      double burst = longestWait(size);
      Waiting.pause(REST);
      return List.of(
          Figure.of("One deletion until freed, slowest of 5, s", single),
          Figure.of("Any deletion of the burst until freed, s", burst),
          Figure.of("Status writes for the burst", stage.writes().size() - before));
    }
  }

  /** Deletes pods one after another, and returns the longest that any of them stayed charged. */
  private double longestWait(int deletions) {
    Waiting.pause(REST);
    Map<Integer, Long> sentAt = new HashMap<>();
    for (int i = 0; i < deletions; i++) {
      sentAt.put(--pods, System.nanoTime());
      stage.api.delete(
          Stage.collection(Kinds.POD.type(), Stage.namespace(0)) + "/" + Stage.app(pods),
          Map.of("gracePeriodSeconds", 0));
    }
    running.await("the quota is freed", () -> seenAt.containsKey(pods));
    return sentAt.entrySet().stream()
            .mapToLong(sent ->
                Objects.requireNonNull(seenAt.floorEntry(sent.getKey())).getValue()
                    - sent.getValue())
            .max()
            .orElseThrow()
        / 1e9;
  }
}
