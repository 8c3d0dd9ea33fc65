package dev.ballast.replicaset;

import dev.ballast.api.object.Metadata;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.support.PodAction;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.inject.Inject;

/**
 * The creates and deletes that are under way, at most one run of each for a set.
 *
 * <p>A webhook can hold a request for 30 seconds. A reconcile waits only briefly, and then leaves
 * the run to its own thread, so the set's status stays true meanwhile and it can still be resized
 * the other way. The run's end causes a reconcile, which collects its failure.
 */
final class Resizes {
  private static final Duration PATIENCE = Duration.ofMillis(500);
  // The queue backs off only while reconciles fail in a row, so a retry waits for a slow refusal.
  private static final Duration PATIENCE_ON_RETRY = Duration.ofSeconds(3);

  private final WorkQueue queue;

  record Run(long generation, CompletableFuture<Void> end) {}

  record Failed(PodAction action, RuntimeException error) {}

  /**
   * What is still under way for a set, and what has failed since it was last asked.
   *
   * @param generation the set's, or an older one for which requests are still under way
   */
  record Progress(Set<PodAction> underWay, long generation, Optional<Failed> failed) {}

  @Inject
  Resizes(WorkQueue queue) {
    this.queue = queue;
  }

  /** Ask before reading the pods: a run that has ended by now has all its pods in the cache. */
  Progress collect(Metadata set, SetMemory memory) {
    Set<PodAction> underWay = EnumSet.noneOf(PodAction.class);
    long generation = set.generation();
    Failed failed = null;
    for (PodAction action : PodAction.values()) {
      Run run = memory.runs.get(action);
      if (run == null) {
        continue;
      }
      if (!run.end().isDone()) {
        underWay.add(action);
        generation = Math.min(generation, run.generation());
        continue;
      }
      memory.runs.remove(action);
      if (run.end().isCompletedExceptionally()) {
        Throwable cause = run.end().exceptionNow();
        failed =
            new Failed(
                action, cause instanceof RuntimeException e ? e : new IllegalStateException(cause));
      }
    }
    return new Progress(underWay, generation, Optional.ofNullable(failed));
  }

  /** Starts {@code requests}, and waits briefly for them. */
  void run(PodSet subject, SetMemory memory, PodAction action, Runnable requests) {
    Metadata set = subject.metadata();
    Duration patience = subject.status().failure().isPresent() ? PATIENCE_ON_RETRY : PATIENCE;
    var end = CompletableFuture.runAsync(requests, Thread::startVirtualThread);
    memory.runs.put(action, new Run(set.generation(), end));
    try {
      end.get(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException _) {
      // The next collect reports it.
    } catch (TimeoutException _) {
      var _ = end.whenComplete((_, _) -> queue.add(set.key()));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the controller is stopping");
    }
  }
}
