package dev.ballast.storage.binder;

import dev.ballast.storage.shared.Notice;

/** What a claim needs next. */
sealed interface ClaimStep {
  /** Makes whichever of a binding's four writes are missing. */
  record Bind(Offer volume) implements ClaimStep {}

  /** Stays Pending. */
  record Wait(Notice why) implements ClaimStep {}

  /** Gets the default class, which came after it. */
  record SetClass(String storageClass) implements ClaimStep {}

  /** Asks a provisioner for a volume. */
  record Order(String provisioner) implements ClaimStep {
    Notice notice() {
      return Notice.normal(
          "ExternalProvisioning",
          "Waiting for the external provisioner '%s' to create a volume. If none comes, check that it is running"
              .formatted(provisioner));
    }
  }

  /** Was bound, and is Lost. */
  record Lose(Notice why) implements ClaimStep {}
}
