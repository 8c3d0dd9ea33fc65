package dev.ballast.storage.attach;

import dev.ballast.storage.disk.Disk;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** A disk on a node, and what it needs next. */
record Move(Placement placement, AttachRules.Step step) {
  /** For the steps that only a wanted disk takes. */
  Want want() {
    return Objects.requireNonNull(placement.want());
  }

  /** A node's {@code volumesAttached} after these moves. Entries that none concerns stay. */
  static Map<String, String> applyTo(Map<String, String> listed, List<Move> moves) {
    Map<String, String> next = new TreeMap<>(listed);
    for (Move move : moves) {
      Disk disk = move.placement.disk();
      if (disk != null && AttachRules.isListed(move.placement, move.step)) {
        next.putIfAbsent(disk.uniqueName(), "");
      } else if (disk != null) {
        next.remove(disk.uniqueName());
      }
    }
    return next;
  }
}
