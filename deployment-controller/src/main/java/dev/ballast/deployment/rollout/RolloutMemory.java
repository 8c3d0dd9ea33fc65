package dev.ballast.deployment.rollout;

import dev.ballast.api.workload.ReplicasAuthor;
import dev.ballast.api.workload.ReplicasSource;
import io.kubernetes.client.proto.V1Apps.Deployment;
import io.kubernetes.client.proto.V1Apps.DeploymentStatus;
import io.kubernetes.client.proto.V1Apps.ReplicaSet;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one reconcile of a Deployment leaves for the next. It saves writes and sharpens timing; a
 * new leader starts without it. Reconciles of one Deployment never overlap, so it needs no lock.
 */
public final class RolloutMemory {

  private final Map<String, Integer> owed = new HashMap<>();
  private Map<String, Integer> available = Map.of();
  private @Nullable DeploymentStatus published;
  private @Nullable DeploymentStatus computed;
  private @Nullable Instant waitingSince;
  private Optional<ReplicasAuthor> author = Optional.empty();
  private ReplicasSource source = ReplicasSource.UNOWNED;
  private long authorGeneration = -1;
  private String provenSet = "";
  private long stayed = -1;

  public Optional<ReplicasAuthor> author(Deployment deployment) {
    readManagedFields(deployment);
    return author;
  }

  public ReplicasSource source(Deployment deployment) {
    readManagedFields(deployment);
    return source;
  }

  // They are slow to read, so once for each generation.
  private void readManagedFields(Deployment deployment) {
    if (authorGeneration != deployment.getMetadata().getGeneration()) {
      author = ReplicasAuthor.of(deployment.getMetadata());
      source = ReplicasSource.of(deployment.getMetadata());
      authorGeneration = deployment.getMetadata().getGeneration();
    }
  }

  /** Whether the current set has an available pod, or was seen to have one. */
  public boolean isProven(Rollout rollout) {
    return rollout
        .current()
        .filter(it -> it.pods().available() > 0 || it.uid().equals(provenSet))
        .isPresent();
  }

  /** See {@link Revision#owed}. The debt ends once the set's controller has seen its new size. */
  int owedBy(ReplicaSet set) {
    if (Revision.isObserved(set)) {
      owed.remove(set.getMetadata().getUid());
    }
    return owed.getOrDefault(set.getMetadata().getUid(), 0);
  }

  void noteDebts(Rollout rollout) {
    owed.clear();
    for (Revision revision : rollout.revisions()) {
      if (revision.owed() > 0) {
        owed.put(revision.uid(), revision.owed());
      }
    }
  }

  /** When a step that may wait for {@code patience} must be taken. */
  Instant endOfWait(Instant now, Duration patience) {
    if (waitingSince == null) {
      waitingSince = now;
    }
    return waitingSince.plus(patience);
  }

  /** Whether it has yet to be said that this revision is not rolled back. */
  boolean isFirstStay(long revision) {
    boolean first = stayed != revision;
    stayed = revision;
    return first;
  }

  void stopWaiting() {
    waitingSince = null;
  }

  /** The last status, written or not, so that progress is dated by when it happened. */
  public DeploymentStatus lastStatus(Deployment deployment) {
    return computed != null && deployment.getStatus().equals(published)
        ? computed
        : deployment.getStatus();
  }

  /** Whether a pod has stopped being available that no shrinking accounts for. */
  public boolean lostAvailability(Rollout rollout) {
    if (computed == null) {
      return rollout.available() < rollout.deployment().getStatus().getAvailableReplicas();
    }
    Map<String, Integer> expected = new HashMap<>(available);
    for (Revision revision : rollout.revisions()) {
      Integer before = expected.remove(revision.uid());
      if (before != null && revision.pods().available() < Math.min(before, revision.size())) {
        return true;
      }
    }
    return !expected.isEmpty();
  }

  public void noteStatus(Rollout rollout, DeploymentStatus computed, DeploymentStatus published) {
    this.computed = computed.equals(published) ? published : computed;
    this.published = published;
    rollout.current().filter(it -> it.pods().available() > 0).ifPresent(it -> provenSet = it.uid());
    Map<String, Integer> counts = new HashMap<>();
    for (Revision revision : rollout.revisions()) {
      int lasting = Math.min(revision.pods().available(), revision.size());
      if (lasting > 0) {
        counts.put(revision.uid(), lasting);
      }
    }
    available = Map.copyOf(counts);
  }
}
