package dev.ballast.replicaset;

import dev.ballast.support.PodAction;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one reconcile of a set leaves for the next. A new leader starts without it. Reconciles of
 * one set never overlap, so it needs no lock.
 */
final class SetMemory {
  /** The creates and deletes that are under way, or whose end has yet to be collected. */
  final Map<PodAction, Resizes.Run> runs = new EnumMap<>(PodAction.class);

  /** The last {@code replicas} that the guard let pass. */
  @Nullable Integer actedOn;

  @Nullable FailedPods failedPods;

  StatusPublisher.@Nullable Seen seen;
}
