package dev.ballast.storage.attach;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.storage.FakeWrites.Fault;
import dev.ballast.storage.Models;
import dev.ballast.storage.disk.Disk;
import dev.ballast.storage.shared.StoragePod;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class RandomMovesTest {
  @Property(tries = 60, seed = "19")
  void throughFaultsAndCrashesADiskIsOnOneNodeStaysWhileMountedAndReachesItsPod(@ForAll long seed) {
    var dice = new Random(seed);
    var site = new Site(seed);
    Map<String, Disk> disks = new TreeMap<>();
    disks.put("data", site.bind("data", Models.csi("one")));
    disks.put("alias", site.bind("alias", Models.csi("one")));
    disks.put(
        "lun", site.bind("lun", Models.source("iscsi {targetPortal: 'san' iqn: 'iqn' lun: 1}")));
    Map<Disk, String> mountedOn = new HashMap<>();
    for (int turn = 0; turn < 150; turn++) {
      String node = Site.NODES.get(dice.nextInt(3));
      String pod = "pod-" + dice.nextInt(3);
      switch (dice.nextInt(16)) {
        case 0, 1 -> {
          site.stop(pod);
          site.run(pod, node, List.copyOf(disks.keySet()).get(dice.nextInt(3)));
        }
        case 2 -> site.stop(pod);
        case 3, 4 -> site.drive();
        case 5, 6, 7 -> kubelet(site, node, disks, mountedOn);
        case 8 -> site.simulation.advance(Duration.ofSeconds(1));
        case 9 -> {
          site.simulation.writes.landLateWrites();
          if (dice.nextBoolean()) {
            site.simulation.restart();
          }
        }
        default -> {
          Fault fault =
              dice.nextInt(3) == 0 ? List.of(Fault.values()).get(dice.nextInt(4)) : Fault.NONE;
          site.simulation.writes.faults = () -> fault;
          site.simulation.step();
        }
      }
      disks.values().forEach(disk -> assertThat(site.having(disk)).hasSizeLessThan(2));
      mountedOn.forEach((disk, where) -> assertThat(site.listing(disk)).containsExactly(where));
    }

    site.simulation.writes.faults = () -> Fault.NONE;
    site.simulation.writes.landLateWrites();
    Site.NODES.forEach(node -> kubelet(site, node, disks, mountedOn));
    site.pass(Occupancy.DOUBT);
    for (Disk disk : disks.values()) {
      List<String> wanting =
          Site.NODES.stream().filter(node -> wanted(site, node, disks).contains(disk)).toList();
      assertThat(site.listing(disk))
          .hasSize(Math.min(1, wanting.size()))
          .allMatch(wanting::contains);
      assertThat(site.having(disk)).containsExactlyElementsOf(site.listing(disk));
    }
    site.simulation.writes.sent.set(0);
    site.simulation.restart();
    site.settle();
    assertThat(site.simulation.writes.sent).hasValue(0);
  }

  /** Declares its pods' disks in use, and only then mounts those that are listed. */
  private static void kubelet(
      Site site, String node, Map<String, Disk> disks, Map<Disk, String> mountedOn) {
    Set<Disk> wanted = wanted(site, node, disks);
    mountedOn
        .entrySet()
        .removeIf(it -> it.getValue().equals(node) && !wanted.contains(it.getKey()));
    site.use(node, wanted);
    wanted.stream()
        .filter(disk -> site.listing(disk).contains(node))
        .forEach(disk -> mountedOn.put(disk, node));
  }

  private static Set<Disk> wanted(Site site, String node, Map<String, Disk> disks) {
    return site.store.of(StoragePod.KIND).all().stream()
        .filter(pod -> pod.node().equals(node))
        .map(pod -> disks.get(pod.claims().getFirst()))
        .collect(Collectors.toSet());
  }
}
