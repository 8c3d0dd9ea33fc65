package dev.ballast.network.service;

import dev.ballast.api.client.ApiException;

/** Tells the refusals that a Service's owner should hear of from those that mend themselves. */
public final class Refusals {
  private Refusals() {}

  /** The namespace is going, and the Service with it. */
  public static boolean isNamespaceGoing(ApiException refusal) {
    return refusal.reason().equals("NamespaceTerminating");
  }

  /** The write rested on an old view, and the next try will have a newer one. */
  public static boolean isStale(ApiException refusal) {
    return refusal.isConflict() || refusal.isAlreadyExists() || refusal.isNotFound();
  }
}
