package dev.ballast.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SnapshotTest {
  private static Snapshot of(Kind<?> kind, String run, String... objects) {
    var parsed = Stream.of(objects).map(it -> Json.parse(it.replace('\'', '"'))).toList();
    return Snapshot.of(
        Map.of(kind.type(), parsed), run, List.of(Pattern.compile("status.hash = .*")));
  }

  private static String pod(String run, String suffix, String status) {
    return "{'metadata':{'name':'web-%s','generateName':'web-','namespace':'%s','uid':'uid-%s','generation':2},'spec':{'nodeName':'%s'},'status':%s}"
        .formatted(suffix, run, suffix, suffix, status);
  }

  @Test
  void namesUidsTimesNodesAndOrderDoNotCount() {
    var one =
        of(
            Kinds.POD,
            "test-1",
            pod(
                "test-1",
                "abcde",
                "{'startTime':'2020-01-01T00:00:00Z','hash':1,'conditions':[{'type':'A'},{'type':'B'}]}"));
    var other =
        of(
            Kinds.POD,
            "test-2",
            pod(
                "test-2",
                "vwxyz",
                "{'startTime':'2021-02-03T04:05:06Z','conditions':[{'type':'B'},{'type':'A'}]}"));
    assertThat(other.differenceFrom(one)).isEmpty();
  }

  @Test
  void aSurplusObjectAndAStatusThatIsBehindDo() {
    String current = pod("test", "abcde", "{'observedGeneration':2}");
    var expected = of(Kinds.POD, "test", current);
    assertThat(of(Kinds.POD, "test", current, pod("test", "vwxyz", "{}")).differenceFrom(expected))
        .containsExactly("Pod web-*: there are 2, not 1");
    assertThat(
            of(Kinds.POD, "test", pod("test", "vwxyz", "{'observedGeneration':1}"))
                .differenceFrom(expected))
        .containsExactly(
            "Pod web-*:",
            "  - status.observedGeneration = current",
            "  + status.observedGeneration = behind");
  }

  @Test
  void aSecretsDataIsComparedButNotShown() {
    String secret = "{'metadata':{'name':'key','uid':'uid-1'},'data':{'token':'%s'}}";
    var expected = of(Kinds.SECRET, "test", secret.replace("%s", "hidden1"));
    assertThat(of(Kinds.SECRET, "test", secret.replace("%s", "hidden2")).differenceFrom(expected))
        .hasSize(3)
        .noneMatch(line -> line.contains("hidden"));
  }

  @Test
  void aRunIsFoundAgainByItsName() {
    String id = "2:update:jobs/status:3:lost-reply";
    assertThat(Strike.parse(id).id()).isEqualTo(id);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Strike.parse("7"))
        .withMessageContaining("'7' names no run");
  }
}
