package dev.ballast.deployment.rollout;

import static dev.ballast.api.object.Kinds.DEPLOYMENT;
import static dev.ballast.api.object.Kinds.REPLICA_SET;

import dev.ballast.api.Events;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Metadata;
import dev.ballast.deployment.rollout.RollbackPlan.GoBack;
import dev.ballast.deployment.rollout.RollbackPlan.Nothing;
import dev.ballast.deployment.rollout.RollbackPlan.Stay;
import io.kubernetes.client.proto.V1Apps.Deployment;
import io.kubernetes.client.proto.V1Apps.ReplicaSet;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javax.inject.Inject;
import org.jspecify.annotations.Nullable;

/** Takes a Deployment that asks for it back to its last completed revision when a rollout fails. */
public final class RollbackOnFailure {
  private static final String CHANGE_CAUSE = "kubernetes.io/change-cause";

  private final Writer writer;
  private final Events events;

  @Inject
  RollbackOnFailure(Writer writer, Events events) {
    this.writer = writer;
    this.events = events;
  }

  /**
   * Marks the set that has completed. With the annotation off it erases the marks, which would
   * later point past revisions that completed meanwhile.
   */
  public Rollout record(Rollout rollout) {
    boolean on = RollbackPlan.isOn(rollout.deployment());
    Optional<Revision> completed = on ? RollbackPlan.completed(rollout) : Optional.empty();
    Rollout marked = rollout;
    for (int i = 0; i < rollout.revisions().size(); i++) {
      Revision revision = rollout.revisions().get(i);
      String mark =
          revision.set().getMetadata().getAnnotationsOrDefault(RollbackMarks.COMPLETED, null);
      String wanted = on ? mark : null;
      if (completed.isPresent() && completed.get().uid().equals(revision.uid())) {
        wanted = RollbackMarks.print(Map.of(revision.name(), revision.number()));
      }
      if (!Objects.equals(mark, wanted)) {
        try {
          marked =
              marked.with(
                  i, revision.rewritten(annotate(revision, RollbackMarks.COMPLETED, wanted)));
        } catch (ApiException e) {
          if (e.isTransient()) {
            throw e;
          }
          // A policy that forbids the mark must not stop the rollout.
          events.warning(
              DEPLOYMENT,
              rollout.deployment(),
              "RollbackFailed",
              "Cannot record which revision completed: " + e.getMessage());
        }
      }
    }
    return marked;
  }

  /** Rolls back if that is due, and returns whether it did. */
  public boolean perform(Rollout rollout, RolloutMemory memory) {
    Deployment deployment = rollout.deployment();
    switch (RollbackPlan.isOn(deployment) ? RollbackPlan.of(rollout) : new Nothing()) {
      case GoBack plan -> {
        return goBack(rollout, plan);
      }
      case Stay(String why) -> {
        if (memory.isFirstStay(Annotations.revision(deployment.getMetadata()))) {
          events.warning(
              DEPLOYMENT,
              deployment,
              "RollbackSkipped",
              failure(rollout) + ". It is not rolled back, because " + why);
        }
      }
      case Nothing _ -> {}
    }
    return false;
  }

  // The record comes first, so no crash can lead to a second rollback.
  private boolean goBack(Rollout rollout, GoBack plan) {
    Deployment deployment = rollout.deployment();
    Revision target = plan.target();
    String before =
        target.set().getMetadata().getAnnotationsOrDefault(RollbackMarks.ROLLED_BACK, null);
    Deployment written;
    try {
      if (!plan.failures().equals(before)) {
        var _ = annotate(target, RollbackMarks.ROLLED_BACK, plan.failures());
      }
      written = writer.update(DEPLOYMENT, restored(deployment, target.set()));
    } catch (ApiException e) {
      if (e.isConflict()) {
        // Someone else's change came first, and must not use up the one rollback.
        var _ = annotate(target, RollbackMarks.ROLLED_BACK, before);
      } else {
        events.warning(
            DEPLOYMENT,
            deployment,
            "RollbackFailed",
            "Cannot roll back to revision " + target.number() + ": " + e.getMessage());
      }
      throw e;
    }
    // Admission may have undone the change.
    if (written.getMetadata().getGeneration() == deployment.getMetadata().getGeneration()) {
      return false;
    }
    events.warning(
        DEPLOYMENT,
        deployment,
        "RolledBack",
        failure(rollout) + ". Rolled back to revision " + target.number());
    return true;
  }

  /** The other annotations stay: they are the user's and their tools', and hold the switch. */
  private static Deployment restored(Deployment deployment, ReplicaSet set) {
    Deployment.Builder next = deployment.toBuilder();
    next.getSpecBuilder().setTemplate(Templates.withoutHash(set.getSpec().getTemplate()));
    next.getMetadataBuilder().removeAnnotations(CHANGE_CAUSE);
    Optional.ofNullable(set.getMetadata().getAnnotationsMap().get(CHANGE_CAUSE))
        .ifPresent(cause -> next.getMetadataBuilder().putAnnotations(CHANGE_CAUSE, cause));
    return next.build();
  }

  private static String failure(Rollout rollout) {
    Revision failed = rollout.current().orElseThrow();
    String refusal =
        failed.set().getStatus().getConditionsList().stream()
            .filter(it -> it.getType().equals("ReplicaFailure"))
            .map(it -> "; " + it.getMessage())
            .findFirst()
            .orElse("");
    return "Revision %d made no progress for %d s (ProgressDeadlineExceeded): %s%s"
        .formatted(
            failed.number(),
            rollout.deployment().getSpec().getProgressDeadlineSeconds(),
            failed.causes().describe(failed.pods().available(), rollout.replicas()),
            refusal);
  }

  private ReplicaSet annotate(Revision revision, String key, @Nullable String value) {
    var metadata =
        Map.of("uid", revision.uid(), "annotations", Collections.singletonMap(key, value));
    return writer.patch(
        REPLICA_SET,
        Metadata.of(revision.set().getMetadata()).key(),
        Patch.merge(Map.of("metadata", metadata)));
  }
}
