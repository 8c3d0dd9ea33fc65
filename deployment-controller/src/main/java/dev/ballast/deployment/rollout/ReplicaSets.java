package dev.ballast.deployment.rollout;

import static dev.ballast.api.object.Kinds.DEPLOYMENT;
import static dev.ballast.api.object.Kinds.REPLICA_SET;

import dev.ballast.api.Events;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Pace;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Selector;
import io.kubernetes.client.proto.V1Apps.Deployment;
import io.kubernetes.client.proto.V1Apps.ReplicaSet;
import java.util.List;
import java.util.Map;
import javax.inject.Inject;

/** Creates, resizes and deletes a Deployment's ReplicaSets. */
public final class ReplicaSets {
  private final Reader reader;
  private final Writer writer;
  private final Events events;

  @Inject
  ReplicaSets(Reader reader, Writer writer, Events events) {
    this.reader = reader;
    this.writer = writer;
    this.events = events;
  }

  /** Creates the current set. If its name is taken, a conflict asks for another reconcile. */
  Rollout create(Rollout rollout, int size, String reason) {
    ReplicaSet wanted = DesiredReplicaSets.first(rollout, size);
    ReplicaSet created;
    try {
      created = writer.create(REPLICA_SET, wanted);
    } catch (ApiException e) {
      if (!e.isAlreadyExists()) {
        throw e;
      }
      countCollision(rollout.deployment(), wanted);
      throw new ApiException(409, "Conflict", e.getMessage());
    }
    created = keptSelected(rollout.deployment(), wanted, created);
    announce(rollout, created, 0, reason);
    return rollout.withCreated(created);
  }

  /** Brings one set to {@code size}, and its annotations up to date, in at most one write. */
  Rollout resize(Rollout rollout, int index, int size, String reason) {
    Revision revision = rollout.revisions().get(index);
    ReplicaSet set = revision.set();
    ReplicaSet wanted =
        index == rollout.currentIndex() ? DesiredReplicaSets.current(set, rollout) : set;
    // A stale count is rewritten even if the size stays, or scaling would never end.
    if (size != revision.size() || revision.toMember(0).isSizedForOtherThan(rollout.replicas())) {
      wanted = DesiredReplicaSets.sized(wanted, rollout, size);
    }
    if (wanted.equals(set)) {
      return rollout;
    }
    ReplicaSet written = writer.update(REPLICA_SET, wanted);
    announce(rollout, written, revision.size(), reason);
    return rollout.with(index, revision.rewritten(written));
  }

  public void trimHistory(Rollout rollout) {
    for (Revision revision : rollout.expired()) {
      Metadata set = Metadata.of(revision.set().getMetadata());
      writer.delete(REPLICA_SET.type(), set, Deletion.BACKGROUND.ifUnchanged());
    }
  }

  // A set that is ours, or about to be adopted, only means that the cache is behind.
  private void countCollision(Deployment deployment, ReplicaSet wanted) {
    boolean collides =
        reader
            .get(REPLICA_SET, Metadata.of(wanted.getMetadata()).key())
            .filter(existing -> !isCurrentOf(deployment, existing))
            .isPresent();
    if (collides) {
      Deployment.Builder next = deployment.toBuilder();
      next.getStatusBuilder().setCollisionCount(deployment.getStatus().getCollisionCount() + 1);
      writer.updateStatus(DEPLOYMENT, deployment, next.build(), Pace.NOW);
    }
  }

  private static boolean isCurrentOf(Deployment deployment, ReplicaSet set) {
    Metadata metadata = Metadata.of(set.getMetadata());
    return metadata
            .controller()
            .map(owner -> owner.uid().equals(deployment.getMetadata().getUid()))
            .orElse(!metadata.isDeleting())
        && selects(deployment, set)
        && Templates.currentAmong(List.of(set), deployment) != Fleet.NONE;
  }

  // A set whose labels a webhook has changed would be released, and another made, without end.
  private ReplicaSet keptSelected(Deployment deployment, ReplicaSet wanted, ReplicaSet created) {
    if (selects(deployment, created)) {
      return created;
    }
    var labels = Map.of("labels", wanted.getMetadata().getLabelsMap());
    Metadata metadata = Metadata.of(created.getMetadata());
    ReplicaSet repaired =
        writer.patch(REPLICA_SET, metadata.key(), Patch.merge(Map.of("metadata", labels)));
    if (selects(deployment, repaired)) {
      return repaired;
    }
    writer.delete(REPLICA_SET.type(), metadata, Deletion.BACKGROUND);
    throw new ApiException(
        422, "Invalid", "admission changes its labels, so that the Deployment does not select it");
  }

  private static boolean selects(Deployment deployment, ReplicaSet set) {
    return Selector.of(deployment.getSpec().getSelector())
        .matches(set.getMetadata().getLabelsMap());
  }

  private void announce(Rollout rollout, ReplicaSet set, int from, String reason) {
    int to = set.getSpec().getReplicas();
    if (to != from) {
      String name = set.getMetadata().getName();
      String direction = to > from ? "up" : "down";
      events.normal(
          DEPLOYMENT,
          rollout.deployment(),
          "ScalingReplicaSet",
          "Scaled "
              + direction
              + " replica set "
              + name
              + " from "
              + from
              + " to "
              + to
              + " ("
              + reason
              + ")");
    }
  }
}
