package dev.ballast.apps.statefulset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetentionTest {
  private static final Metadata SET = Samples.set("1").metadata();
  private static final Metadata POD = Samples.pod("0a", Samples.NOW).metadata();
  private static final Map<String, Owner> OWNERS =
      Map.of(
          "set", Owner.controller(Kinds.STATEFUL_SET.type(), SET),
          "pod", Owner.controller(Kinds.POD.type(), POD),
          "weakSet", new Owner("apps/v1", "StatefulSet", "db", SET.uid(), false, false),
          "oldSet", new Owner("apps/v1", "StatefulSet", "db", "earlier", true, true),
          "oldPod", new Owner("v1", "Pod", "db-0", "earlier", true, true),
          "operator", new Owner("example.com/v1", "Database", "db", "other", true, true),
          "note", new Owner("v1", "ConfigMap", "db", "note", false, false));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # whenDeleted, whenScaled | fate | owners | owners after
          false | false | LEAVING   | set pod note     | note
          true  | false | WANTED    | note             | note set
          true  | false | LEAVING   | set              | set
          true  | false | WANTED    | weakSet          | set
          false | true  | WANTED    |                  |
          false | true  | LEAVING   |                  | pod
          true  | true  | LEAVING   | set              | pod
          true  | true  | CONDEMNED | set              | set
          true  | true  | CONDEMNED | pod              | pod
          true  | true  | WANTED    | pod              | set
          true  | true  | LEAVING   | operator weakSet | operator
          true  | true  | LEAVING   | oldSet           | oldSet
          true  | true  | WANTED    | oldPod           | oldPod
          """)
  void aClaimHasTheOwnerThatItIsToGoWith(
      boolean withTheSet, boolean whenScaled, Retention.Fate fate, String before, String after) {
    var retention = new Retention(SET, withTheSet, whenScaled);

    assertThat(retention.owners(owners(before), POD, fate)).isEqualTo(owners(after));
    assertThat(retention.owners(owners(after), POD, fate)).isEqualTo(owners(after));
  }

  @Test
  void aClaimThatWasScaledAwayIsSparedByRetainButNotDoomedByDelete() {
    assertThat(new Retention(SET, false, false).ownersWithoutPod(owners("set note")))
        .isEqualTo(owners("note"));
    assertThat(new Retention(SET, true, true).ownersWithoutPod(owners("note")))
        .isEqualTo(owners("note"));
    assertThat(new Retention(SET, true, false).ownersWithoutPod(owners("set")))
        .isEqualTo(owners("set"));
  }

  @ParameterizedTest
  @CsvSource({"set,false,false", "oldPod,false,true", "set,true,true"})
  void aClaimThatIsOnItsWayOutTakesNoPod(String owners, boolean deleting, boolean blocked) {
    var claim =
        new Metadata(
            Key.of("data-db-0"),
            "",
            "",
            0,
            Map.of(),
            owners(owners),
            List.of(),
            Samples.NOW,
            deleting ? Samples.NOW : null);

    assertThat(new Retention(SET, true, true).obstacle(claim, new Ordinal("db", 0)).isPresent())
        .isEqualTo(blocked);
  }

  private static List<Owner> owners(String names) {
    return names == null ? List.of() : Stream.of(names.split(" ", -1)).map(OWNERS::get).toList();
  }
}
