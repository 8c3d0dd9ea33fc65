package dev.ballast.storage.shared;

import dev.ballast.api.object.Metadata;
import java.util.List;
import java.util.Optional;

/** Finds the pods that keep a deleted claim from going. */
public final class ClaimHolders {
  private ClaimHolders() {}

  /** Names those of a namespace's pods that hold the claim; empty if none does. */
  public static Optional<Notice> of(Metadata claim, List<StoragePod> pods) {
    List<StoragePod> holders = pods.stream().filter(pod -> pod.holds(claim)).toList();
    if (holders.isEmpty()) {
      return Optional.empty();
    }
    String names =
        Notice.names(
            holders.stream()
                .map(pod -> pod.metadata().name() + (pod.finished() ? " (finished)" : "")));
    return Optional.of(
        Notice.normal("ClaimInUse", "The claim stays until these pods are deleted: " + names));
  }
}
