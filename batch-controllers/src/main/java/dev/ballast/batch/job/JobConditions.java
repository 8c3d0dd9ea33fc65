package dev.ballast.batch.job;

import dev.ballast.support.Conditions;
import io.kubernetes.client.proto.V1Batch.Job;
import io.kubernetes.client.proto.V1Batch.JobCondition;
import java.util.Optional;

/** The types of a Job's conditions, and what they say about its end. */
public final class JobConditions {
  public static final String COMPLETE = "Complete";
  public static final String FAILED = "Failed";
  static final String SUSPENDED = "Suspended";
  static final String SUCCESS_CRITERIA_MET = "SuccessCriteriaMet";
  static final String FAILURE_TARGET = "FailureTarget";

  private JobConditions() {}

  /** Its true {@code Complete} or {@code Failed} condition. */
  public static Optional<JobCondition> finish(Job job) {
    return holding(job, COMPLETE, FAILED);
  }

  public static boolean isFinished(Job job) {
    return finish(job).isPresent();
  }

  public static boolean isComplete(Job job) {
    return finish(job).filter(it -> it.getType().equals(COMPLETE)).isPresent();
  }

  /** The first true condition of either type. */
  static Optional<JobCondition> holding(Job job, String type, String otherType) {
    for (JobCondition condition : job.getStatus().getConditionsList()) {
      boolean wanted = condition.getType().equals(type) || condition.getType().equals(otherType);
      if (wanted && condition.getStatus().equals(Conditions.TRUE)) {
        return Optional.of(condition);
      }
    }
    return Optional.empty();
  }
}
