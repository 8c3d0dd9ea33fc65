package dev.ballast.storage.attach;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.storage.FakeStore;
import dev.ballast.storage.Models;
import dev.ballast.storage.Simulation;
import dev.ballast.storage.disk.Disk;
import dev.ballast.storage.disk.DiskSources;
import dev.ballast.storage.shared.StorageKinds;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.PersistentVolume;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Nodes with kubelets, a CSI driver and bound claims, around a simulated attach controller. */
final class Site {
  static final List<String> NODES = List.of("a", "b", "c");

  final Simulation simulation;
  final FakeStore store;

  Site(long seed) {
    simulation = new Simulation(AttachDetach.controller(), seed);
    store = simulation.store;
    String managed =
        Models.annotation("volumes.kubernetes.io/controller-managed-attach-detach", "true");
    for (String name : NODES) {
      store.put(
          Kinds.NODE,
          Models.with(
              V1.Node.getDefaultInstance(),
              Models.metadata("", name),
              managed,
              "status {conditions {type: 'Ready' status: 'True'}}"));
    }
    simulation.restart();
  }

  /** A claim and a volume of this name. Returns the disk. */
  Disk bind(String name, String... more) {
    store.put(
        Kinds.CLAIM,
        Models.claim(name, "1Gi", "spec {volumeName: '" + name + "'} status {phase: 'Bound'}"));
    PersistentVolume volume =
        store.put(
            Kinds.VOLUME,
            Models.with(Models.volume(name, "1Gi", Models.claimRef(name, name + "-uid")), more));
    return DiskSources.of(volume).orElseThrow().disk();
  }

  void run(String pod, String node, String claim, String... more) {
    store.put(Kinds.WHOLE_POD, Models.with(Models.pod(pod, node, Models.mounting(claim)), more));
  }

  void stop(String pod) {
    store.remove(Kinds.WHOLE_POD, new Key(Models.NAMESPACE, pod));
  }

  void editNode(String name, Consumer<V1.Node.Builder> edit) {
    store.edit(
        Kinds.NODE,
        Key.of(name),
        node -> {
          V1.Node.Builder builder = node.toBuilder();
          edit.accept(builder);
          return builder.build();
        });
  }

  void use(String node, Collection<Disk> disks) {
    editNode(
        node,
        it ->
            it.getStatusBuilder()
                .clearVolumesInUse()
                .addAllVolumesInUse(disks.stream().map(Disk::uniqueName).toList()));
  }

  /** The driver finishes all that it was asked for, and says whether there was anything. */
  boolean drive() {
    List<Attachment> due =
        store.of(Attachment.KIND).all().stream()
            .filter(it -> it.metadata().isDeleting() || !it.attached())
            .toList();
    for (Attachment attachment : due) {
      if (attachment.metadata().isDeleting()) {
        store.remove(Attachment.KIND, attachment.metadata().key());
      } else {
        store.edit(
            StorageKinds.ATTACHMENT,
            attachment.metadata().key(),
            it -> Models.with(it, "status {attached: true}"));
      }
    }
    return !due.isEmpty();
  }

  void settle() {
    do {
      simulation.settle();
    } while (drive());
  }

  void pass(Duration time) {
    simulation.advance(time);
    settle();
  }

  List<String> listing(Disk disk) {
    return store.of(NodeVolumes.KIND).by(NodeVolumes.BY_LISTED, disk.uniqueName()).stream()
        .map(it -> it.metadata().name())
        .toList();
  }

  /** The nodes that list the disk or have its attachment. */
  Set<String> having(Disk disk) {
    Stream<String> attached =
        store.of(Attachment.KIND).all().stream().filter(it -> it.isOf(disk)).map(Attachment::node);
    return Stream.concat(attached, listing(disk).stream()).collect(Collectors.toSet());
  }
}
