package dev.ballast.apps.statefulset;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.ballast.api.Result;
import dev.ballast.api.client.Pace;
import dev.ballast.api.object.Metadata;
import dev.ballast.support.History;
import dev.ballast.support.Revision;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1Apps.StatefulSetStatus;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatefulStatusTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # set | pods | total, ready, available, current, updated | currentRevision
          3             | 0a 1at 2b~ | 3 3 2 1 1 | a
          2             | 0b 1b-     | 2 1 1 0 2 | a
          2             | 0b 1b~     | 2 2 1 2 2 | b
          2             | 0b 1b 2at  | 3 3 3 0 2 | a
          2 OnDelete    | 0b 1b      | 2 2 2 2 2 | b
          2 OnDelete    | 0a 1b      | 2 2 2 1 1 | a
          0             |            | 0 0 0 0 0 | b
          0 partition=1 |            | 0 0 0 0 0 | a
          2 partition=1 | 0b 1b      | 2 2 2 2 2 | b
          """)
  void countsAndCompletes(String set, String pods, String counts, String current) {
    StatefulSetStatus status = StatefulStatus.of(Samples.replicas(set, "ab", pods), 0);

    assertThat(
            "%d %d %d %d %d"
                .formatted(
                    status.getReplicas(),
                    status.getReadyReplicas(),
                    status.getAvailableReplicas(),
                    status.getCurrentReplicas(),
                    status.getUpdatedReplicas()))
        .isEqualTo(counts);
    assertThat(status.getCurrentRevision()).isEqualTo(current);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          3           | 0a    | 0a 1a    | WITHIN_A_SECOND
          3           | 0a 1a | 0a 1a 2a | NOW
          3           | 0a 1a | 0a 1a-   | NOW
          3 current=1 | 0a    | 0a 1a    | NOW
          """)
  void onlyProgressWaits(String text, String before, String after, Pace pace) {
    StatefulSetStatus published = StatefulStatus.of(Samples.replicas(text, "ab", before), 0);
    StatefulSpec set =
        StatefulSpec.of(Samples.set(text).object().toBuilder().setStatus(published).build());

    assertThat(StatefulStatus.pace(set, StatefulStatus.of(Samples.replicas(text, "ab", after), 0)))
        .isEqualTo(pace);
  }

  @Test
  void aYoungPodSetsATimer() {
    assertThat(Samples.replicas("2", "aa", "0a 1a~").nextAvailability())
        .isEqualTo(Result.againAt(Samples.NOW.plusSeconds(9)));
  }

  @ParameterizedTest
  @CsvSource({"0,ade", "1,ad", "3,''", "-1,''"})
  void historyIsTrimmedFromTheOldestSparingWhatIsInUse(int limit, String expired) {
    List<Revision> all =
        Stream.of("a", "b", "c", "d", "e", "f")
            .map(name ->
                new Revision(
                    Metadata.of(ObjectMeta.newBuilder().setName(name).build()),
                    0,
                    ByteString.EMPTY))
            .toList();
    var history = new History(all.getLast(), all.subList(0, 5), List.of(), 0);

    assertThat(
            StatefulSetReconciler.expired(
                    Samples.replicas("1 history=" + limit, "bf", "0c"), history)
                .stream()
                .map(Revision::name)
                .collect(Collectors.joining()))
        .isEqualTo(expired);
  }
}
