package dev.ballast.housekeeping.garbage;

import static dev.ballast.api.client.Deletion.Propagation.BACKGROUND;
import static dev.ballast.api.client.Deletion.Propagation.FOREGROUND;
import static dev.ballast.api.client.Deletion.Propagation.ORPHAN;
import static dev.ballast.housekeeping.garbage.World.MAPS;
import static dev.ballast.housekeeping.garbage.World.PODS;
import static dev.ballast.housekeeping.garbage.World.WIDGETS;
import static dev.ballast.housekeeping.garbage.World.referenceTo;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Owner;
import java.util.List;
import org.junit.jupiter.api.Test;

class CollectorTest {
  private final World world = new World();
  private final Item owner = world.create(MAPS, "owner");

  private List<String> names() {
    return world.objects().stream().map(it -> it.metadata().name()).toList();
  }

  @Test
  void anOwnerThatTheWatchHasNotShownKeepsItsDependent() {
    world.create(PODS, "pod", referenceTo(owner, true));
    world.settle(MAPS);
    assertThat(names()).containsExactly("owner", "pod");
  }

  @Test
  void orphaningReachesADependentThatTheWatchHasNotShown() {
    Item pod = world.create(PODS, "pod", referenceTo(owner, true));
    world.delete(owner, ORPHAN);
    world.settle(PODS);
    assertThat(names()).containsExactly("pod");
    assertThat(world.byUid(pod.uid()).orElseThrow().metadata().owners()).isEmpty();
  }

  @Test
  void aDependentCreatedJustAfterOrphaningIsOrphanedToo() {
    world.delete(owner, ORPHAN);
    world.settle();
    Item pod = world.create(PODS, "pod", referenceTo(owner, true));
    world.settle();
    assertThat(world.byUid(pod.uid()).orElseThrow().metadata().owners()).isEmpty();
  }

  @Test
  void foregroundDeletionWaitsForADependentThatATroubledWatchHasNotShown() {
    world.trouble(PODS);
    world.create(PODS, "pod", referenceTo(owner, true));
    world.delete(owner, FOREGROUND);
    world.settle(PODS);
    assertThat(names()).containsExactly("owner", "pod");
    world.settle();
    assertThat(names()).isEmpty();
  }

  @Test
  void aCycleDeletedInTheForegroundAtBothEndsGoes() {
    Item other = world.create(WIDGETS, "other", referenceTo(owner, true));
    world.setOwners(owner, List.of(referenceTo(other, true)));
    world.objects().forEach(item -> world.delete(item, FOREGROUND));
    world.settle();
    assertThat(names()).isEmpty();
  }

  @Test
  void breakingACycleReleasesNoOwnerThatHasAnotherBlockingDependent() {
    Item other = world.create(WIDGETS, "other", referenceTo(owner, true));
    world.setOwners(owner, List.of(referenceTo(other, true)));
    List<Item> cycle = world.objects();
    world.create(PODS, "pod", referenceTo(owner, true));
    world.settle();
    world.broken.add(PODS);
    cycle.forEach(item -> world.delete(item, FOREGROUND));

    world.settle();
    assertThat(names()).contains("owner", "pod");

    world.broken.clear();
    world.settle();
    assertThat(names()).isEmpty();
  }

  @Test
  void aDiamondIsNotTakenForACycle() {
    Item left = world.create(WIDGETS, "left", referenceTo(owner, true));
    Item right = world.create(WIDGETS, "right", referenceTo(owner, true));
    world.create(PODS, "pod", referenceTo(left, true), referenceTo(right, true));
    world.settle();
    world.broken.add(PODS);
    world.delete(owner, FOREGROUND);

    world.settle();

    assertThat(names()).containsExactly("owner", "left", "right", "pod");
  }

  @Test
  void aTroubledResourceThatCannotBeListedHoldsNoForegroundDeletion() {
    world.broken.add(WIDGETS);
    world.trouble(WIDGETS);
    world.delete(owner, FOREGROUND);

    world.settle();

    assertThat(world.listed).contains(WIDGETS);
    assertThat(names()).isEmpty();
  }

  @Test
  void orphaningIsNotInheritedByALaterOwnerOfTheSameName() {
    world.delete(owner, ORPHAN);
    world.settle();
    Item namesake = world.create(MAPS, "owner");
    world.create(PODS, "pod", referenceTo(namesake, true));
    world.delete(namesake, BACKGROUND);

    world.settle();

    assertThat(names()).isEmpty();
  }

  @Test
  void aBuiltInResourceThatIsNeitherWatchedNorListedHoldsOrphaningAndIsNamedOnce() {
    world.broken.add(PODS);
    world.trouble(PODS);
    world.delete(owner, ORPHAN);
    world.settle();
    assertThat(names()).containsExactly("owner");
    assertThat(world.warnings).singleElement().asString().contains("pods cannot be listed");
  }

  @Test
  void aBrokenResourceHoldsOnlyItsOwnDependents() {
    Item widget = world.create(WIDGETS, "widget");
    world.create(PODS, "held", referenceTo(widget, true), referenceTo(owner, true));
    world.create(PODS, "free", referenceTo(owner, true));
    world.delete(widget, BACKGROUND);
    world.broken.add(WIDGETS);
    world.delete(owner, FOREGROUND);
    world.settle();
    assertThat(names()).containsExactly("owner", "held");
    assertThat(world.warnings)
        .singleElement()
        .asString()
        .contains("Widget widget (example.com/v1)");
  }

  @Test
  void anOwnerWhoseKindIsWithdrawnIsNotGone() {
    world.create(PODS, "pod", referenceTo(world.create(WIDGETS, "widget"), true));
    world.withdrawn.add(WIDGETS);
    world.settle();
    assertThat(names()).contains("pod");
    assertThat(world.warnings).anyMatch(it -> it.startsWith("OwnerUnknown"));
  }

  @Test
  void anOwnerThatWentWithItsDefinitionIsGone() {
    Item widget = world.create(WIDGETS, "widget");
    world.create(PODS, "pod", referenceTo(widget, true));
    world.settle();
    world.delete(widget, BACKGROUND);
    world.withdrawn.add(WIDGETS);
    world.settle();
    assertThat(names()).containsExactly("owner");
  }

  @Test
  void foregroundDeletionListsNothingAndPutsNoFinalizerOnALeaf() {
    Item leaf = world.create(WIDGETS, "leaf", referenceTo(owner, true));
    world.settle();
    world.delete(owner, FOREGROUND);
    world.settle(WIDGETS);
    assertThat(world.byUid(leaf.uid())).as("gone with its one delete").isEmpty();
    world.settle();
    assertThat(names()).isEmpty();
    assertThat(world.listed).isEmpty();
  }

  @Test
  void aBrokenApiHoldsNoOrphaningAndItsDependentIsOrphanedWhenItShows() {
    Item hidden = world.create(WIDGETS, "hidden", referenceTo(owner, true));
    world.broken.add(WIDGETS);
    world.trouble(WIDGETS);
    world.delete(owner, ORPHAN);
    world.settle(WIDGETS);
    assertThat(names()).containsExactly("hidden");

    world.broken.clear();
    world.settle();
    assertThat(world.byUid(hidden.uid()).orElseThrow().metadata().owners()).isEmpty();
  }

  @Test
  void anApiWhoseListsHangIsWaitedForOnce() {
    world.hanging.add(WIDGETS);
    world.delete(owner, ORPHAN);
    world.delete(world.create(MAPS, "second"), ORPHAN);
    world.settle();
    world.recovery.complete(null);
    assertThat(names()).isEmpty();
    assertThat(world.listed).containsOnlyOnce(WIDGETS);
  }

  @Test
  void anOwnerNamedInARetiredVersionIsNeverTakenForGone() {
    world.create(
        PODS, "old", new Owner("example.com/v1beta1", "Widget", "w", "gone", false, false));
    world.create(PODS, "lower", new Owner("example.com/v1", "widget", "w", "gone", false, false));
    world.settle();
    assertThat(names()).containsExactly("owner", "old");
    assertThat(world.warnings)
        .singleElement()
        .asString()
        .contains("no such kind in example.com/v1beta1");
  }
}
