package dev.ballast.storage.attach;

import dev.ballast.storage.disk.Disk;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one disk stands with one node.
 *
 * @param id the name of its VolumeAttachment, or the unique name of a disk that needs none
 * @param disk null if only an attachment's hash is left of it
 * @param want null if no pod needs it here
 * @param listed whether it is in {@code volumesAttached}
 * @param inUse whether it is, or may be, in {@code volumesInUse}
 */
record Placement(
    String id,
    @Nullable Disk disk,
    @Nullable Want want,
    @Nullable Attachment attachment,
    boolean listed,
    boolean inUse) {

  /**
   * Each disk that is wanted on a node, listed by it or attached to it. Entries and attachments
   * that Ballast does not understand are left out, and so left alone.
   *
   * @param node as last seen; if it never was, anything may be mounted there
   */
  static List<Placement> on(
      String name,
      Optional<NodeVolumes> node,
      Collection<Want> wants,
      List<Attachment> attachments) {
    Set<String> listed = node.map(it -> it.listed().keySet()).orElse(Set.of());
    Set<String> inUse = node.map(NodeVolumes::inUse).orElse(Set.of());
    Map<Disk, Want> wanted =
        wants.stream()
            .filter(want -> want.disk().isAttachable())
            .collect(Collectors.toMap(Want::disk, want -> want));
    Map<String, Attachment> unclaimed = new TreeMap<>();
    attachments.stream()
        .filter(Attachment::isManaged)
        .forEach(it -> unclaimed.put(it.metadata().name(), it));

    Set<Disk> disks = new HashSet<>(wanted.keySet());
    Stream.concat(listed.stream(), inUse.stream())
        .flatMap(it -> Disk.named(it).stream())
        .forEach(disks::add);
    List<Placement> placements = new ArrayList<>();
    for (Disk disk : disks) {
      String unique = disk.uniqueName();
      String id = disk instanceof Disk.Csi csi ? csi.attachmentName(name) : unique;
      placements.add(
          new Placement(
              id,
              disk,
              wanted.get(disk),
              unclaimed.remove(id),
              listed.contains(unique),
              node.isEmpty() || inUse.contains(unique)));
    }
    unclaimed.forEach((id, attachment) ->
        placements.add(new Placement(id, null, null, attachment, false, node.isEmpty())));
    return placements;
  }

  /** Whether the disk occupies the node. */
  boolean isPresent() {
    return disk instanceof Disk.Direct ? listed : attachment != null;
  }

  /** Whether nothing but the node's list stands between the kubelet and the disk. */
  boolean isMountable() {
    return disk instanceof Disk.Direct || (attachment != null && attachment.attached());
  }

  /** Its plugin, as upstream's metrics spell it. */
  String plugin() {
    return disk != null
        ? disk.plugin()
        : new Disk.Csi(Objects.requireNonNull(attachment).driver(), "").plugin();
  }
}
