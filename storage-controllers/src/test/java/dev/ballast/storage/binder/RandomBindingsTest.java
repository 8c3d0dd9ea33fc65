package dev.ballast.storage.binder;

import static dev.ballast.storage.Models.claim;
import static dev.ballast.storage.Models.volume;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.storage.FakeWrites.Fault;
import dev.ballast.storage.Models;
import dev.ballast.storage.Simulation;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import io.kubernetes.client.proto.V1Storage.StorageClass;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RandomBindingsTest {
  @Property(tries = 80, seed = "19")
  void throughFaultsAndCrashesABindingOnceBegunIsFinishedAndNoClaimWaitsInVain(@ForAll long seed) {
    var dice = new Random(seed);
    var simulation = new Simulation(VolumeBinding.controller(), seed);
    Cache<Offer> volumes = simulation.store.of(Offer.KIND);
    Cache<PersistentVolumeClaim> claims = simulation.store.of(Kinds.CLAIM);
    Map<String, Key> begun = new HashMap<>();
    simulation.writes.faults =
        () ->
            List.of(Fault.NONE, Fault.NONE, Fault.NONE, Fault.REFUSED, Fault.REPLY_LOST)
                .get(dice.nextInt(5));
    simulation.restart();
    for (int turn = 0; turn < 80; turn++) {
      String size = dice.nextInt(1, 6) + "Gi";
      switch (dice.nextInt(16)) {
        case 0, 1 ->
            simulation.store.put(
                Kinds.VOLUME, volume("volume-" + turn, size, "status {phase: 'Pending'}"));
        case 2, 3 -> simulation.store.put(Kinds.CLAIM, claim("claim-" + turn, size));
        case 4 -> simulation.restart();
        case 5 -> simulation.advance(Duration.ofSeconds(1));
        default -> simulation.step();
      }
      volumes.all().stream()
          .filter(it -> it.claim() != null)
          .forEach(it -> begun.putIfAbsent(it.name(), it.claim()));
    }
    simulation.writes.faults = () -> Fault.NONE;
    simulation.advance(Duration.ofSeconds(1));
    simulation.settle();

    begun.forEach((volume, claim) ->
        assertThat(claims.get(claim).orElseThrow().getSpec().getVolumeName()).isEqualTo(volume));
    for (PersistentVolumeClaim claim : claims.all()) {
      if (ClaimRules.isSeeking(claim)) {
        assertThat(volumes.all())
            .noneMatch(it -> it.claim() == null && it.mismatch(Demand.of(claim)).isEmpty());
      } else {
        Offer volume = volumes.get(Key.of(claim.getSpec().getVolumeName())).orElseThrow();
        assertThat(volume.isReservedFor(Demand.of(claim))).isTrue();
        assertThat(List.of(volume.phase(), claim.getStatus().getPhase())).containsOnly("Bound");
      }
    }
    simulation.writes.sent.set(0);
    simulation.restart();
    simulation.settle();
    assertThat(simulation.writes.sent).hasValue(0);
  }

  @Test
  void aVolumeThatWokeAClaimWhichHasGonePassesToTheNext() {
    var simulation = new Simulation(VolumeBinding.controller(), 1);
    simulation.restart();
    for (String name : List.of("first", "second")) {
      simulation.store.put(Kinds.CLAIM, claim(name, "1Gi"));
      simulation.settle();
    }
    simulation.store.put(Kinds.VOLUME, volume("disk", "1Gi"));
    simulation.store.remove(Kinds.CLAIM, new Key(Models.NAMESPACE, "first"));
    simulation.settle();
    assertThat(simulation.store.of(Kinds.CLAIM).all())
        .extracting(it -> it.getSpec().getVolumeName())
        .containsExactly("disk");
  }

  @Test
  void aNewVolumeIsLeftToTheSchedulerIfItsClassSaysSo() {
    var simulation = new Simulation(VolumeBinding.controller(), 1);
    String local = "spec {storageClassName: 'local'}";
    simulation.store.put(Kinds.CLAIM, claim("data", "1Gi", local));
    simulation.restart();
    simulation.settle();
    simulation.store.put(
        Kinds.STORAGE_CLASS,
        Models.with(
            StorageClass.getDefaultInstance(),
            Models.metadata("", "local"),
            "volumeBindingMode: 'WaitForFirstConsumer'"));
    simulation.store.put(Kinds.VOLUME, volume("disk", "1Gi", local));
    simulation.settle();
    assertThat(simulation.writes.sent).hasValue(0);
    assertThat(simulation.events)
        .extracting(it -> it.split(":", 2)[0])
        .containsExactly("ProvisioningFailed", "WaitForFirstConsumer");
  }
}
