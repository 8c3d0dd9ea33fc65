package dev.ballast.node.lifecycle;

import static dev.ballast.node.Samples.node;
import static dev.ballast.node.Samples.taints;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.node.lifecycle.NodeTaints.Eviction;
import dev.ballast.node.model.NodeTaint;
import dev.ballast.node.model.NodeView;
import java.time.Instant;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeTaintsTest {
  private static final Instant NOW = Instant.ofEpochSecond(100);

  private static String next(NodeView node, Eviction eviction) {
    return NodeTaints.next(node, eviction, NOW).stream()
        .map(it -> it.toString().replace("node.kubernetes.io/", ""))
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          True    | WAIT     | not-ready:NoSchedule own:NoExecute         | own:NoExecute
          True    | BEGIN    | unreachable:NoExecute not-ready:NoExecute  | ''
          False   | WAIT     | ''                                         | not-ready:NoSchedule
          False   | BEGIN    | ''                                         | not-ready:NoSchedule not-ready:NoExecute
          Unknown | WAIT     | not-ready:NoSchedule not-ready:NoExecute   | unreachable:NoSchedule unreachable:NoExecute
          Unknown | WAIT     | unreachable:NoExecute own:NoSchedule       | unreachable:NoExecute own:NoSchedule unreachable:NoSchedule
          Unknown | WITHDRAW | unreachable:NoExecute own:NoExecute        | own:NoExecute unreachable:NoSchedule
          ''      | BEGIN    | not-ready:NoSchedule                       | ''
          True    | WAIT     | disk-pressure:NoSchedule disk-pressure:NoExecute | disk-pressure:NoExecute
          """)
  void taintsFollowTheReadyCondition(String ready, Eviction eviction, String before, String after) {
    assertThat(next(node("a", ready, taints(before)), eviction)).isEqualTo(after);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          status {conditions {type: "MemoryPressure" status: "True"}}     | memory-pressure:NoSchedule
          status {conditions {type: "DiskPressure" status: "True"}}       | disk-pressure:NoSchedule
          status {conditions {type: "PIDPressure" status: "True"}}        | pid-pressure:NoSchedule
          status {conditions {type: "NetworkUnavailable" status: "True"}} | network-unavailable:NoSchedule
          status {conditions {type: "DiskPressure" status: "Unknown"}}    | ''
          spec {unschedulable: true}                                      | unschedulable:NoSchedule
          """)
  void pressureAndACordonCloseANode(String state, String taints) {
    assertThat(next(node("a", "True", state), Eviction.WAIT)).isEqualTo(taints);
  }

  @Test
  void onlyANewTaintGetsTheTime() {
    assertThat(
            NodeTaints.next(
                node("a", "False", taints("not-ready:NoSchedule")), Eviction.BEGIN, NOW))
        .extracting(NodeTaint::timeAdded)
        .containsExactly(null, NOW);
  }

  @Test
  void aLostNodesMissingConditionsSayThatTheyWereNeverPosted() {
    NodeView node =
        node("a", "True", "status {conditions {type: 'DiskPressure' status: 'Unknown'}}");

    assertThat(LostConditions.patch(node, NOW).body().at("status", "conditions").list())
        .extracting(it ->
            it.at("type").text()
                + " "
                + it.at("reason").text()
                + " "
                + it.at("lastHeartbeatTime").exists())
        .containsExactly(
            "Ready NodeStatusUnknown false",
            "MemoryPressure NodeStatusNeverUpdated true",
            "PIDPressure NodeStatusNeverUpdated true");
  }
}
