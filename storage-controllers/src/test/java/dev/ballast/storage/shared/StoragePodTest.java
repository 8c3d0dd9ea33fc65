package dev.ballast.storage.shared;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Kinds;
import dev.ballast.storage.Models;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoragePodTest {
  private static final String SCRATCH =
      "spec {volumes {name: 'scratch' volumeSource {ephemeral {}}}}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          a  |                                                                                      | true  | true  | false
          "" |                                                                                      | false | false | false
          a  | status {phase: 'Succeeded'}                                                          | false | true  | true
          a  | metadata {deletionTimestamp {}} status {containerStatuses {state {running {}}}}      | true  | true  | false
          a  | metadata {deletionTimestamp {}} status {initContainerStatuses {state {running {}}}}  | true  | true  | false
          a  | metadata {deletionTimestamp {}} status {containerStatuses {state {waiting {}}}}      | false | true  | false
          "" | metadata {deletionTimestamp {}}                                                      | false | false | true
          """)
  void disksClaimsAndDevicesAreGivenUpAtDifferentTimes(
      String node, String more, boolean needsDisks, boolean holdsClaim, boolean done) {
    StoragePod pod = Models.lean(Models.pod("web", node, Models.mounting("data"), more));
    assertThat(pod.needsDisks()).isEqualTo(needsDisks);
    assertThat(pod.holds(Kinds.CLAIM.metadata(Models.claim("data", "1Gi")))).isEqualTo(holdsClaim);
    assertThat(pod.isDone()).isEqualTo(done);
  }

  @ParameterizedTest
  @CsvSource({"web-uid, 30, true", "web-uid, 0, false", "other-uid, 30, false"})
  void anEphemeralClaimIsHeldOnlyByItsOwnerUntilThatIsShutDown(
      String owner, int grace, boolean held) {
    StoragePod pod =
        Models.lean(
            Models.pod(
                "web",
                "a",
                SCRATCH,
                "metadata {deletionTimestamp {} deletionGracePeriodSeconds: " + grace + "}"));
    var claim =
        Models.claim(
            "web-scratch",
            "1Gi",
            "metadata {ownerReferences {uid: '" + owner + "' controller: true}}");
    assertThat(pod.holds(Kinds.CLAIM.metadata(claim))).isEqualTo(held);
  }

  @Test
  void aClaimWithManyHoldersNamesAFew() {
    List<StoragePod> pods =
        IntStream.range(0, 500)
            .mapToObj(n -> Models.lean(Models.pod("web-" + n, "a", Models.mounting("data"))))
            .toList();
    assertThat(
            ClaimHolders.of(Kinds.CLAIM.metadata(Models.claim("data", "1Gi")), pods)
                .orElseThrow()
                .message())
        .endsWith("web-0, web-1, web-10, web-100, web-101 and 495 more");
  }
}
