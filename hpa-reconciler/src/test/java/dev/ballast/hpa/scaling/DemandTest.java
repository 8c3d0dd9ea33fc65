package dev.ballast.hpa.scaling;

import static dev.ballast.hpa.Fixtures.NOW;
import static dev.ballast.hpa.Fixtures.demand;
import static dev.ballast.hpa.Fixtures.external;
import static dev.ballast.hpa.Fixtures.pod;
import static dev.ballast.hpa.Fixtures.quantity;
import static dev.ballast.hpa.Fixtures.readyPods;
import static dev.ballast.hpa.Fixtures.resource;
import static dev.ballast.hpa.Fixtures.series;
import static dev.ballast.hpa.Fixtures.target;
import static dev.ballast.hpa.Fixtures.usage;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.client.Scale;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Pod;
import dev.ballast.hpa.Fixtures;
import dev.ballast.hpa.metrics.Metric;
import dev.ballast.hpa.metrics.Reply;
import dev.ballast.hpa.metrics.Samples;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscalerBehavior;
import io.kubernetes.client.proto.V2Autoscaling.MetricSpec;
import io.kubernetes.client.proto.V2Autoscaling.MetricStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DemandTest {
  /** Each word is a pod: its usage, "-" for no sample, and after a colon its state. */
  private static Demand of(String resource, String target, int current, String fleet) {
    List<Pod> pods = new ArrayList<>();
    Map<String, Json> items = new HashMap<>();
    for (String word : fleet.split(" ", -1)) {
      String[] parts = word.split(":", -1);
      String name = "pod-" + pods.size();
      String state = parts.length > 1 ? parts[1] : "ready";
      pods.add(pod(name, state.equals("stale") ? "ready" : state));
      if (!parts[0].equals("-")) {
        items.put(
            name, usage(resource, parts[0], state.equals("stale") ? NOW.minusSeconds(301) : NOW));
      }
    }
    return demand(current, pods, List.of(resource(resource, target)), new Reply.Items(items));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          the manual: 200m for 100m doubles     | 100m | 2 | 200m 200m                          | 4
          the manual: 50m for 100m halves       | 100m | 4 | 50m 50m 50m 50m                    | 2
          the walkthrough: 305% for 50%         | 50%  | 1 | 305m                               | 7
          the design proposal: 70% for 50%      | 50%  | 3 | 60m 70m 80m                        | 5
          at the upper tolerance                | 50%  | 2 | 55m 55m                            | 2
          a percentage is truncated             | 50%  | 2 | 55m 56m                            | 2
          past the upper tolerance              | 50%  | 2 | 56m 56m                            | 3
          nanocores round up                    | 100m | 1 | 110000001n                         | 2
          a missing pod is idle on the way up   | 100m | 4 | 140m 140m 140m -                   | 4
          and so only dampens a large rise      | 100m | 4 | 300m 300m 300m -                   | 9
          a missing pod is on target going down | 100m | 4 | 10m 10m 10m -                      | 2
          or uses its whole request             | 50%  | 4 | 10m 10m 10m -                      | 3
          or the target if that is higher       | 200% | 4 | 10m 10m - -                        | 3
          assumptions never reverse a fall      | 50%  | 4 | 40m - - -                          | 4
          assumptions never reverse a rise      | 100m | 4 | 150m - - -                         | 4
          surge pods never turn a fall to a rise| 100m | 2 | 50m 50m 50m -                      | 2
          a pending pod dampens a rise          | 100m | 3 | 150m 150m -:pending                | 3
          but not a fall                        | 100m | 3 | 40m 40m -:pending                  | 1
          start-up CPU is not load              | 100m | 2 | 100m 900m:starting                 | 2
          nor is a sample from before readiness | 100m | 2 | 100m 900m:just-ready               | 2
          nor a pod that was never ready        | 100m | 2 | 100m 900m:never-ready              | 2
          a pod that fell over under load counts| 100m | 2 | 100m 900m:relapsed                 | 10
          dying pods are ignored                | 100m | 1 | 200m 900m:terminating 900m:failed  | 2
          a finished pod does not dampen a rise | 100m | 1 | 200m -:succeeded                   | 2
          nor hold up a fall                    | 50%  | 2 | 10m 10m -:succeeded                | 1
          """)
  void cpuAsksForTheRatioTimesThePods(
      String name, String target, int current, String fleet, int expected) {
    Demand demand = of("cpu", target, current, fleet);

    assertThat(demand.replicas()).isEqualTo(expected);
    assertThat(demand.obstacle(current)).isEmpty();
  }

  @Test
  void memoryCountsFromTheStartAndDoesNotOverflow() {
    assertThat(of("memory", "1Gi", 2, "1Gi 3Gi:starting").replicas()).isEqualTo(4);
    assertThat(of("memory", "4Pi", 3, "7Pi 7Pi 7Pi").replicas()).isEqualTo(6);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          - - -                 | missing
          1m:starting -:pending | no pod has been ready
          1m:stale 1m:stale     | pod-0 is stale
          1m 1m 1m:stale        | pod-2 is stale
          lots lots             | is not a quantity
          1m 1m 1m NaN          | pod-3 is malformed
          1m 1m 1m -5m          | negative
          1m 1m 1m 1e999999999  | not a quantity
          1m 1m 1m 9E           | not a quantity
          """)
  void badSamplesNeverScaleDownAndSayWhy(String fleet, String cause) {
    Warning obstacle = of("cpu", "100m", 4, fleet).obstacle(4).orElseThrow();

    assertThat(obstacle.reason()).isEqualTo("FailedGetResourceMetric");
    assertThat(obstacle.message()).contains(cause);
  }

  @Test
  void aStaleSampleStillScalesUp() {
    Demand demand = of("cpu", "100m", 2, "200m:stale 200m");

    assertThat(demand.obstacle(2)).isEmpty();
    assertThat(demand.replicas()).isEqualTo(4);
  }

  @Test
  void aMalformedSampleStillLetsTheOthersScaleUp() {
    Demand demand = of("cpu", "100m", 3, "300m 300m NaN");

    assertThat(demand.obstacle(3)).isEmpty();
    assertThat(demand.replicas()).isEqualTo(6);
  }

  @Test
  void anotherWorkloadsSamplesInASharedReplyNeitherCountNorHoldAFall() {
    var shared =
        Map.of(
            "pod-0",
            usage("cpu", "50m", NOW),
            "pod-1",
            usage("cpu", "50m", NOW),
            "busy",
            usage("cpu", "64", NOW),
            "broken",
            usage("cpu", "-1", NOW),
            "stale",
            usage("cpu", "1m", Instant.EPOCH));

    Demand demand =
        demand(2, readyPods(2), List.of(resource("cpu", "100m")), new Reply.Items(shared));

    assertThat(demand.replicas()).isOne();
    assertThat(demand.obstacle(2)).isEmpty();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "a slow source,                   300,   300, true",
    "a slower one,                    301,   300, false",
    "an adapter whose clock is ahead, -3600, 300, true",
    "any age with the limit off,      86400, 0,   true"
  })
  void onlyASampleOverTheAgeLimitIsInDoubt(String source, int age, int limit, boolean trusted) {
    var items = ((Reply.Items) series(NOW.minusSeconds(age), "5")).byName();

    Samples samples =
        Samples.read(
            new Metric(external("10")), items, items.keySet(), Duration.ofSeconds(limit), NOW);

    assertThat(samples.doubt().isEmpty()).as(source).isEqualTo(trusted);
  }

  @ParameterizedTest
  @CsvSource({"10m, false", "900m, true"})
  void whilePodsCannotBeListedATargetStillGrows(String each, boolean acts) {
    Demand demand =
        of("cpu", "100m", 4, each + " " + each).doubted(new Warning("FailedListPods", "no"));

    assertThat(demand.obstacle(4).isEmpty()).isEqualTo(acts);
  }

  @Test
  void requestsAreThePodsOwnOrElseThoseOfAllItsContainers() {
    var containers =
        List.of(
            new Pod.Container("app", Map.of("cpu", "100m")),
            new Pod.Container("proxy", Map.of("cpu", "0.3")));
    var bare = List.of(containers.getFirst(), new Pod.Container("proxy", Map.of()));
    var ofContainer = MetricSpec.newBuilder().setType("ContainerResource");
    ofContainer
        .getContainerResourceBuilder()
        .setName("cpu")
        .setContainer("app")
        .setTarget(target("50%"));
    MetricSpec ofPod = resource("cpu", "50%");

    assertThat(using400m(ofPod, Map.of(), containers).replicas()).isEqualTo(2);
    assertThat(using400m(ofPod, Map.of("cpu", "200m"), bare).replicas()).isEqualTo(4);
    assertThat(using400m(ofContainer.build(), Map.of("cpu", "1"), bare).replicas()).isEqualTo(8);
    assertThat(using400m(ofPod, Map.of(), bare).obstacle(1).orElseThrow().message())
        .contains("missing request for cpu in container proxy of pod a");
  }

  private static Demand using400m(
      MetricSpec metric, Map<String, String> own, List<Pod.Container> containers) {
    return demand(
        1,
        List.of(pod("a", "ready", new Pod.Requests(own, containers))),
        List.of(metric),
        new Reply.Items(Map.of("a", usage("cpu", "400m", NOW))));
  }

  @ParameterizedTest
  @CsvSource({
    "=100, 4, 3, 150 50, 6",
    "=100, 4, 3, 105, 4",
    "=100, 4, 4, 25, 1",
    "30, 2, 2, 60 40, 4",
    "30, 3, 3, 98, 3",
    "30, 3, 3, 0, 0",
    "1m, 1, 1, 8P, 2147483647"
  })
  void externalSeriesAreSummed(String target, int current, int ready, String parts, int expected) {
    Reply reply = series(NOW, parts.split(" ", -1));

    assertThat(demand(current, readyPods(ready), List.of(external(target)), reply).replicas())
        .isEqualTo(expected);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "a surge is not demand,                 10, 11, 105, 10",
    "load that needs a stuck surge is,      4,  8,  80,  8",
    "a cut below the load is taken back,    2,  10, 100, 10",
    "pods that are yet to come are kept,    10, 4,  40,  10",
    "but not once the load has fallen more, 10, 4,  20,  2"
  })
  void anAverageWithinToleranceKeepsTheSizeOnlyIfThatCarriesTheLoad(
      String behaviour, int replicas, int pods, String queue, int expected) {
    var scale = new Scale(Fixtures.scale(replicas).metadata(), replicas, pods, "app=web");
    var spec = Fixtures.autoscaler(1, 100, external("10")).getSpec();

    Demand demand =
        Demand.of(
            spec, scale, readyPods(pods), List.of(series(NOW, queue)), Fixtures.SETTINGS, NOW);

    assertThat(demand.replicas()).as(behaviour).isEqualTo(expected);
  }

  @Test
  void theLargestProposalWins() {
    Demand demand =
        demand(
            2,
            readyPods(2),
            List.of(external("10"), external("=10")),
            series(NOW, "30"),
            series(NOW, "40"));

    assertThat(demand.replicas()).isEqualTo(8);
    assertThat(demand.statuses().getFirst().getExternal().getCurrent().getAverageValue())
        .isEqualTo(quantity("15"));
  }

  @Test
  void whileOneMetricFailsTheOthersScaleUpButNotDown() {
    var metrics = List.of(resource("cpu", "50%"), external("10"));
    Reply dead = new Reply.Failure("no adapter");
    Demand rising = demand(4, readyPods(4), metrics, dead, series(NOW, "80"));

    assertThat(rising.obstacle(4)).isEmpty();
    assertThat(rising.statuses()).extracting(MetricStatus::getType).containsExactly("", "External");
    assertThat(demand(4, readyPods(4), metrics, dead, series(NOW, "10")).obstacle(4)).isPresent();
  }

  @Test
  void eachSideOfABehaviorMayHaveItsOwnTolerance() {
    var behavior = HorizontalPodAutoscalerBehavior.newBuilder();
    behavior.getScaleUpBuilder().setTolerance(quantity("50m"));

    assertThat(Tolerance.of(behavior.build(), 0.1)).isEqualTo(new Tolerance(0.1, 0.05));
  }

  @Property(seed = "4", tries = 200)
  void losingASampleNeverAsksForFewerPodsOnTheWayDown(
      @ForAll @Size(min = 2, max = 12) List<@IntRange(max = 40) Integer> millis) {
    List<String> fleet = new ArrayList<>(millis.stream().map(it -> it + "m").toList());
    int informed = of("cpu", "50%", fleet.size(), String.join(" ", fleet)).replicas();
    fleet.set(0, "-");

    assertThat(of("cpu", "50%", fleet.size(), String.join(" ", fleet)).replicas())
        .isBetween(informed, fleet.size());
  }
}
