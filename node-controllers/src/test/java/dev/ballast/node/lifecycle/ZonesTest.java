package dev.ballast.node.lifecycle;

import static dev.ballast.node.Samples.node;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.node.model.NodeView;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ZonesTest {
  private static final Instant NOW = Instant.ofEpochSecond(100);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          3   | 2  | 0.1
          6   | 3  | 0.1
          5   | 3  | 0
          20  | 11 | 0
          50  | 49 | 0
          51  | 29 | 0.01
          100 | 54 | 0.1
          100 | 55 | 0.01
          5   | 5  | 0.1
          """)
  void evictionSlowsOrStopsInAZoneThatIsPartlyDisrupted(int size, int unhealthy, double rate) {
    assertThat(new EvictionRates(0.1, 0.01, 0.55, 50).in(new Zone(size, unhealthy)))
        .isEqualTo(rate);
  }

  @Test
  void theOlderLabelsDecideAndAnExcludedNodeIsNotCounted() {
    NodeView both =
        node(
            "a",
            "False",
            "metadata {labels {key: 'topology.kubernetes.io/zone' value: 'new'} labels {key:"
                + " 'failure-domain.beta.kubernetes.io/zone' value: 'old'} labels {key:"
                + " 'topology.kubernetes.io/region' value: 'r'}}");
    NodeView excluded =
        node("b", "True", "metadata {labels {key: 'node.kubernetes.io/exclude-disruption'}}");

    Map<String, Zone> zones = Zone.survey(List.of(both, excluded), NodeView::isReady);

    assertThat(zones).isEqualTo(Map.of("r:\0:old", new Zone(1, 1), "", new Zone(0, 0)));
    assertThat(Zone.areAllDown(zones.values())).isTrue();
    assertThat(Zone.areAllDown(List.of(new Zone(0, 0)))).isFalse();
    assertThat(Zone.areAllDown(List.of(new Zone(1, 1), new Zone(2, 1)))).isFalse();
  }

  @Test
  void aZonesFirstNodeGoesAtOnceAndTheRestInTurnAtItsRate() {
    var lines = new EvictionLines();
    assertThat(lines.turnOf("b", "east")).as("before any survey").isEmpty();
    lines.update(Map.of("east", 0.1), Map.of("east", Set.of("b")));

    assertThat(
            lines.update(
                Map.of("east", 0.1, "west", 0.1),
                Map.of("east", Set.of("a", "b"), "west", Set.of("c"))))
        .containsExactlyInAnyOrder("b", "c");
    assertThat(lines.turnOf("a", "east")).isEmpty();
    assertThat(lines.turnOf("b", "east")).contains(Instant.EPOCH);
    assertThat(lines.served("b", "east", NOW)).contains("a");
    assertThat(lines.turnOf("a", "east")).contains(NOW.plusSeconds(10));
    assertThat(lines.turnOf("c", "west")).contains(Instant.EPOCH);

    lines.halt();
    assertThat(lines.turnOf("c", "west")).isEmpty();
  }
}
