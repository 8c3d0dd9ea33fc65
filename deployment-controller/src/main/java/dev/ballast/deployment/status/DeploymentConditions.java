package dev.ballast.deployment.status;

import dev.ballast.support.Conditions;
import io.kubernetes.client.proto.V1Apps.DeploymentCondition;
import io.kubernetes.client.proto.V1Apps.DeploymentStatus;
import java.time.Instant;
import java.util.Optional;

/** The types of a Deployment's conditions, and where they are in its status. */
public final class DeploymentConditions {
  static final String AVAILABLE = "Available";
  public static final String PROGRESSING = "Progressing";
  public static final String REPLICA_FAILURE = "ReplicaFailure";
  static final String MIN_AVAILABLE = "ReplicasMinAvailable";
  static final String ALL_AVAILABLE = "ReplicasAllAvailable";

  private DeploymentConditions() {}

  static Conditions<DeploymentCondition> of(DeploymentStatus status, Instant now) {
    return Conditions.of(status.getConditionsList(), DeploymentCondition.getDefaultInstance(), now);
  }

  public static Optional<DeploymentCondition> find(DeploymentStatus status, String type) {
    return Conditions.find(status.getConditionsList(), type);
  }

  static DeploymentStatus with(
      DeploymentStatus status, Conditions<DeploymentCondition> conditions) {
    return status.toBuilder().clearConditions().addAllConditions(conditions.list()).build();
  }

  /** The status without the conditions that only Ballast maintains. */
  static DeploymentStatus withoutExtras(DeploymentStatus status) {
    return with(status, of(status, Instant.EPOCH).remove(MIN_AVAILABLE).remove(ALL_AVAILABLE));
  }
}
