package dev.ballast.housekeeping.garbage;

import static dev.ballast.api.client.Deletion.Propagation.BACKGROUND;
import static dev.ballast.api.client.Deletion.Propagation.FOREGROUND;
import static dev.ballast.api.client.Deletion.Propagation.ORPHAN;
import static dev.ballast.housekeeping.garbage.World.MAPS;
import static dev.ballast.housekeeping.garbage.World.PODS;
import static dev.ballast.housekeeping.garbage.World.WIDGETS;
import static dev.ballast.housekeeping.garbage.World.referenceTo;
import static org.assertj.core.api.Assertions.assertThat;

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
  void foregroundDeletionWaitsForADependentThatTheWatchHasNotShown() {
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
  void anUnreadableResourceHoldsOrphaningAndIsNamedOnce() {
    world.broken.add(WIDGETS);
    world.delete(owner, ORPHAN);
    world.settle();
    assertThat(names()).containsExactly("owner");
    assertThat(world.warnings)
        .singleElement()
        .asString()
        .contains("widgets.example.com cannot be listed");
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
}
