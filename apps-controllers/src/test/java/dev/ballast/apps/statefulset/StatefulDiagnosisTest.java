package dev.ballast.apps.statefulset;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubernetes.client.proto.V1Apps.StatefulSet;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatefulDiagnosisTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2             | aa | 0a 1a  | Healthy
          2             | aa | 0a 1b- | kubectl delete pod -n ns db-1
          2             | ab | 0a 1b- | Waiting for pod db-1 to become available
          2             | aa | 0at 1a | Force the delete only once the node is off
          2             | aa | 0a     | Pod db-1 is not created yet
          2 partition=1 | ab | 0a 1b  | behind partition 1
          2 OnDelete    | ab | 0a 1b  | kubectl delete pod -n ns db-0
          """)
  void saysWhatTheSetWaitsFor(String set, String revisions, String pods, String words) {
    Replicas given = Samples.replicas(set, revisions, pods);
    StatefulSet.Builder observed = given.set().object().toBuilder();
    observed.getStatusBuilder().setObservedGeneration(1);
    var replicas =
        new Replicas(
            StatefulSpec.of(observed.build()),
            given.pods(),
            given.current(),
            given.update(),
            given.now());

    assertThat(StatefulDiagnosis.of(replicas, Map.of(), Samples::neverStarted).toString())
        .contains(words);
  }
}
