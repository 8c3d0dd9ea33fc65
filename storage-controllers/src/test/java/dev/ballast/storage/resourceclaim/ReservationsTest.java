package dev.ballast.storage.resourceclaim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.storage.Models;
import dev.ballast.storage.resourceclaim.Reservations.Fate;
import dev.ballast.storage.shared.StoragePod;
import io.kubernetes.client.proto.V1Resource.ResourceClaim;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReservationsTest {
  private static final String PROTECTED =
      "metadata {finalizers: 'resource.kubernetes.io/delete-protection'}";
  private static final String USING =
      "spec {resourceClaims {name: 'card' resourceClaimName: 'gpu'}}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          pods/ALIVE               | true  | false | pods/ALIVE   | true
          pods/DONE pods/ALIVE     | true  | false | pods/ALIVE   | true
          pods/GONE pods/REPLACED  | true  | false | ''           | false
          pods/DONE                | false | false | ''           | true
          pods/DONE widgets/GONE   | true  | false | widgets/GONE | true
          ''                       | true  | false | ''           | true
          ''                       | true  | true  | ''           | false
          pods/ALIVE               | true  | true  | pods/ALIVE   | true
          """)
  void devicesAreFreedWithTheirLastConsumer(
      String before, boolean finalizer, boolean deleted, String after, boolean allocated) {
    String reserved =
        Stream.of(before.split(" ", -1))
            .filter(it -> !it.isEmpty())
            .map(it ->
                "status {reservedFor {resource: '%s' name: '%s'}}"
                    .formatted((Object[]) it.split("/", 2)))
            .collect(Collectors.joining(" "));
    ResourceClaim claim =
        allocated(
            reserved, finalizer ? PROTECTED : "", deleted ? "metadata {deletionTimestamp {}}" : "");
    var status =
        Reservations.next(claim, pod -> Fate.valueOf(pod.key().name()), List.of()).getStatus();
    assertThat(
            status.getReservedForList().stream()
                .map(it -> it.getResource() + "/" + it.getName())
                .collect(Collectors.joining(" ")))
        .isEqualTo(after);
    assertThat(status.hasAllocation()).isEqualTo(allocated);
  }

  @Property(tries = 60, seed = "19")
  void oneWriteReservesForJustTheScheduledPodsThatMayStillRun(@ForAll long seed) {
    var dice = new Random(seed);
    List<String> states =
        List.of(
            "",
            "",
            "",
            "spec {nodeName: ''}",
            "status {phase: 'Succeeded'}",
            "metadata {deletionTimestamp {}}");
    List<StoragePod> pods =
        IntStream.range(0, dice.nextInt(600))
            .mapToObj(
                n -> Models.lean(Models.pod("pod-" + n, "a", USING, states.get(dice.nextInt(6)))))
            .toList();
    List<String> eligible =
        pods.stream()
            .filter(pod -> !pod.node().isEmpty() && !pod.finished() && !pod.metadata().isDeleting())
            .map(pod -> pod.metadata().uid())
            .toList();

    ResourceClaim next = Reservations.next(allocated(PROTECTED), _ -> Fate.ALIVE, pods);

    assertThat(next.getStatus().getReservedForList())
        .hasSize(Math.min(256, eligible.size()))
        .allMatch(it -> eligible.contains(it.getUid()));
    assertThat(Reservations.next(next, _ -> Fate.ALIVE, pods)).isEqualTo(next);
  }

  @ParameterizedTest
  @CsvSource({"ALIVE, false", "DONE, true", "REPLACED, true", "GONE, false"})
  void aPodsOwnClaimIsDeletedOnceThatPodHasEnded(Fate fate, boolean obsolete) {
    String owned =
        "metadata {ownerReferences {apiVersion: 'v1' kind: 'Pod' name: 'job' controller: true}}";
    assertThat(Reservations.isObsolete(allocated(owned), _ -> fate)).isEqualTo(obsolete);
    assertThat(
            Reservations.isObsolete(
                allocated(owned, "status {reservedFor {resource: 'widgets'}}"), _ -> fate))
        .isFalse();
    assertThat(Reservations.isObsolete(allocated(), _ -> fate)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"3, 4, 3, 5", "50, 5, 50, 6", "60, 20, 41, 13", "1, 63, 1, 54"})
  void aLongPrefixIsCutInProportion(int pod, int entry, int podKept, int entryKept) {
    assertThat(GeneratedClaims.prefix("p".repeat(pod), "e".repeat(entry)).split("-", 2))
        .extracting(String::length)
        .containsExactly(podKept, entryKept);
  }

  private static ResourceClaim allocated(String... more) {
    return Models.with(
        Models.with(
            ResourceClaim.getDefaultInstance(),
            Models.metadata("shop", "gpu"),
            "status {allocation {}}"),
        more);
  }
}
