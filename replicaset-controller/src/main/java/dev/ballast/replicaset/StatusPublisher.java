package dev.ballast.replicaset;

import dev.ballast.api.Peers;
import dev.ballast.api.Result;
import dev.ballast.api.client.Pace;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Pod;
import dev.ballast.api.workload.PodCounts;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import javax.inject.Inject;

/** Counts a set's pods, and writes its status as soon as somebody needs it. */
final class StatusPublisher<T> {
  private final SetKind<T> kind;
  private final Writer writer;
  private final Peers peers;

  /** A set as it was when last reconciled with no older request under way. */
  record Seen(long generation, int size, int active) {
    /**
     * Whether the set may have been shrunk while it lacked pods. Its owner then counts those
     * against its surge, in case they are on their way, until the new generation is observed.
     */
    boolean mayBeCutShortBy(Seen next) {
      return next.generation > generation + 1 || (active < size && next.size < size);
    }
  }

  @Inject
  StatusPublisher(SetKind<T> kind, Writer writer, Peers peers) {
    this.kind = kind;
    this.writer = writer;
    this.peers = peers;
  }

  /** Returns when the next pod becomes available. */
  Result publish(
      T object,
      PodSet set,
      SetMemory memory,
      List<Pod> pods,
      long observedGeneration,
      Optional<ReplicaFailure> failure,
      Instant now) {
    PodCounts counts = PodCounts.of(pods, set.minReadySeconds(), now);
    SetStatus next =
        set.status()
            .next(
                new SetStatus.Counts(
                    counts.active(), fullyLabeled(set, pods), counts.ready(), counts.available()),
                counts.terminating(),
                observedGeneration,
                failure);

    var current = new Seen(observedGeneration, set.replicas(), counts.active());
    boolean awaited = Objects.requireNonNullElse(memory.seen, current).mayBeCutShortBy(current);
    Pace pace =
        awaited
            ? Pace.NOW
            : next.pace(set, set.rolloutKind().filter(peers::reconciles).isPresent());
    T written = next.equals(set.status()) ? object : kind.withStatus(object, next, now);
    writer.updateStatus(kind.kind(), object, written, pace);
    if (observedGeneration == set.metadata().generation()) {
      memory.seen = current;
    }
    return counts.nextAvailability().map(Result::againAt).orElse(Result.done());
  }

  private static int fullyLabeled(PodSet set, List<Pod> pods) {
    var labels = set.template().getMetadata().getLabelsMap().entrySet();
    return (int)
        pods.stream()
            .filter(pod -> pod.isActive() && pod.metadata().labels().entrySet().containsAll(labels))
            .count();
  }
}
