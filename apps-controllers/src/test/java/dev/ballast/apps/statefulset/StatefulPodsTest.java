package dev.ballast.apps.statefulset;

import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoMoreInteractions;

import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StatefulPodsTest {
  @Test
  void missingLabelsArePutBackOnlyOnThatVeryPodAndOnlyWhileItRuns() {
    Writer writer = mock();
    Replicas replicas = Samples.replicas("3", "aa", "0at 1a 2ax 3a");

    new StatefulPods(mock(), mock(), writer, mock(), mock()).relabel(replicas);

    var labels =
        Map.of("statefulset.kubernetes.io/pod-name", "db-1", "apps.kubernetes.io/pod-index", "1");
    String uid = replicas.wanted().get(1).metadata().uid();
    verify(writer)
        .patch(
            Kinds.POD,
            new Key("ns", "db-1"),
            Patch.merge(Map.of("metadata", Map.of("uid", uid, "labels", labels))));
    verifyNoMoreInteractions(writer);
  }
}
