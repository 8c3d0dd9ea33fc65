package dev.ballast.batch.job;

import io.kubernetes.client.proto.V1Batch.PodFailurePolicyOnExitCodesRequirement;
import io.kubernetes.client.proto.V1Batch.PodFailurePolicyRule;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The rule of a {@code podFailurePolicy} that a failed pod meets.
 *
 * @param message what matched, in upstream's words
 */
record FailureRule(Action action, String message) {
  /** What becomes of a failure. */
  enum Action {
    COUNT("Count"),
    IGNORE("Ignore"),
    FAIL_INDEX("FailIndex"),
    FAIL_JOB("FailJob");

    final String word;

    Action(String word) {
      this.word = word;
    }

    static Optional<Action> named(String word) {
      return Stream.of(values()).filter(it -> it.word.equals(word)).findFirst();
    }
  }

  /** The first rule that matches. One whose action a newer server added is passed over. */
  static Optional<FailureRule> metBy(JobPod pod, ManagedJob job) {
    List<PodFailurePolicyRule> rules = job.spec().getPodFailurePolicy().getRulesList();
    for (int i = 0; i < rules.size(); i++) {
      PodFailurePolicyRule rule = rules.get(i);
      Optional<Action> action = Action.named(rule.getAction());
      Optional<String> match =
          rule.hasOnExitCodes() ? exit(pod, rule.getOnExitCodes()) : condition(pod, rule);
      if (action.isPresent() && match.isPresent()) {
        String message = match.get() + " matching " + rule.getAction() + " rule at index " + i;
        return Optional.of(new FailureRule(action.get(), message));
      }
    }
    return Optional.empty();
  }

  static Action actionFor(JobPod pod, ManagedJob job) {
    return metBy(pod, job).map(FailureRule::action).orElse(Action.COUNT);
  }

  private static Optional<String> exit(JobPod pod, PodFailurePolicyOnExitCodesRequirement rule) {
    return pod.run().exits().stream()
        .filter(
            exit -> !rule.hasContainerName() || rule.getContainerName().equals(exit.container()))
        .filter(exit ->
            rule.getOperator().equals(rule.getValuesList().contains(exit.code()) ? "In" : "NotIn"))
        .findFirst()
        .map(exit ->
            "Container "
                + exit.container()
                + " for pod "
                + pod.metadata().key()
                + " failed with exit code "
                + exit.code());
  }

  private static Optional<String> condition(JobPod pod, PodFailurePolicyRule rule) {
    return rule.getOnPodConditionsList().stream()
        .filter(it -> pod.run().conditions().contains(Run.condition(it.getType(), it.getStatus())))
        .findFirst()
        .map(it -> "Pod " + pod.metadata().key() + " has condition " + it.getType());
  }
}
