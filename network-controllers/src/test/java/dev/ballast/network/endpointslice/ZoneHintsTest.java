package dev.ballast.network.endpointslice;

import static dev.ballast.network.Samples.pod;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Zones are letters: nodes of one CPU each, and endpoints, are strings of them. A dash is no zone.
 */
class ZoneHintsTest {
  private static String zone(String zones, int i) {
    return i < zones.length() ? zones.substring(i, i + 1).replace("-", "") : "";
  }

  private static ZoneHints assign(String nodes, String endpoints, String hints) {
    List<Site> sites =
        IntStream.range(0, nodes.length())
            .mapToObj(i -> new Site(pod(i).metadata(), zone(nodes, i), "1000m", true))
            .toList();
    return ZoneHints.assign(
        ZoneShares.of(sites),
        IntStream.range(0, endpoints.length())
            .mapToObj(i -> new ZoneHints.Member(zone(endpoints, i), zone(hints, i)))
            .toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ab   | aabb     | ''       | aabb
          ab   | aaaa     | ''       | bbaa
          aaab | aaaabbbb | ''       | aaaaaabb
          ab   | aaaa     | abab     | abab
          ab   | aabb     | bbaa     | bbaa
          ab   | aaaa     | aab-     | baba
          ab   | aabb     | ccbb     | aabb
          ab   | aaaaaaa  | aaaaaab  | bbaaaab
          """)
  void endpointsMoveToTheZonesThatLackThemAndAValidAssignmentStays(
      String nodes, String endpoints, String hints, String expected) {
    assertThat(String.join("", assign(nodes, endpoints, hints).zones())).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ab-  | aabb | has no zone label
          aa   | aaaa | fewer than two zones
          ab   | aab- | a ready endpoint is on a node with no zone
          abc  | ab   | 2 ready endpoints cannot be shared
          ab   | aab  | 3 ready endpoints cannot be shared
          ab   | ''   | 0 ready endpoints cannot be shared
          """)
  void thereAreNoHintsWhereTheyCouldOverloadAZone(String nodes, String endpoints, String obstacle) {
    assertThat(assign(nodes, endpoints, "").obstacle()).contains(obstacle);
  }

  @Property(tries = 300, seed = "18")
  void anAssignmentIsKeptAtTheNextSync(
      @ForAll @CharRange(from = 'a', to = 'c') @StringLength(min = 2, max = 8) String nodes,
      @ForAll @CharRange(from = 'a', to = 'd') @StringLength(min = 4, max = 30) String endpoints) {
    ZoneHints first = assign(nodes, endpoints, "");

    assertThat(assign(nodes, endpoints, String.join("", first.zones()))).isEqualTo(first);
    assertThat(first.zones()).hasSize(first.obstacle().isEmpty() ? endpoints.length() : 0);
  }
}
