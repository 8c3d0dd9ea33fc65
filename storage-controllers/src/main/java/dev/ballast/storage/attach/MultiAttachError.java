package dev.ballast.storage.attach;

import dev.ballast.api.object.Metadata;
import dev.ballast.storage.attach.AttachRules.Health;
import dev.ballast.storage.shared.Notice;
import dev.ballast.storage.shared.StoragePod;
import java.util.ArrayList;
import java.util.List;

/** Words the Warning for a pod whose disk another node has. */
final class MultiAttachError {
  private MultiAttachError() {}

  /** Names only those of the disk's {@code users} that share the waiting pod's namespace. */
  static String describe(
      String volume, StoragePod waiting, String holder, Health health, List<StoragePod> users) {
    String namespace = waiting.metadata().namespace();
    List<String> near =
        users.stream()
            .map(StoragePod::metadata)
            .filter(it -> it.namespace().equals(namespace))
            .map(Metadata::name)
            .toList();
    List<String> parts = new ArrayList<>();
    if (!near.isEmpty()) {
      parts.add("pod(s) " + Notice.names(near.stream()));
    }
    if (users.size() > near.size()) {
      parts.add((users.size() - near.size()) + " pod(s) in different namespaces");
    }
    String cause =
        parts.isEmpty()
            ? "Volume is already exclusively attached to one node and can't be attached to another"
            : "Volume is already used by " + String.join(" and ", parts);
    return "Multi-Attach error for volume \"%s\" %s%s"
        .formatted(volume, cause, advice(holder, health));
  }

  private static String advice(String holder, Health health) {
    return switch (health) {
      case READY, OUT_OF_SERVICE -> "";
      case NOT_READY ->
          ". Node %s has it, and is not Ready. If that machine is shut down, free its disks with the taint %s=nodeshutdown:NoExecute"
              .formatted(holder, NodeVolumes.OUT_OF_SERVICE);
      case GONE -> ". It is still attached to " + holder + ", whose Node was deleted";
    };
  }
}
