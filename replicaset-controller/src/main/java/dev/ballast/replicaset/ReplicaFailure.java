package dev.ballast.replicaset;

import com.google.protobuf.Message;
import dev.ballast.support.Conditions;
import dev.ballast.support.PodRequests;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A true {@code ReplicaFailure} condition. */
record ReplicaFailure(String reason, String message) {
  static final String TYPE = "ReplicaFailure";

  private static final int LONGEST_MESSAGE = 2048;
  private static final Pattern POD_NAME = Pattern.compile("(?<=[Pp]ods? \")[^\" ]+(?=\")");

  private static final Pattern NUMBER_OR_ID =
      Pattern.compile("\\b[a-f]*+\\d[\\da-f]*+[a-zA-Z]{0,2}\\b");

  /**
   * The condition after one more failed attempt. An error quotes the attempt's own pod name, and
   * often a port, a duration or a request ID. If only those differ the condition stays as it is, or
   * each attempt would write the status and each write cause an attempt.
   */
  static ReplicaFailure after(PodSet set, String reason, String error) {
    String message = withoutPodNames(set, error);
    return set.status()
        .failure()
        .filter(it -> it.reason.equals(reason))
        .filter(it -> gist(withoutPodNames(set, it.message)).equals(gist(message)))
        .orElse(new ReplicaFailure(reason, message));
  }

  /** A set's conditions with this failure, or with none. */
  static <C extends Message> List<C> in(
      Conditions<C> conditions, Optional<ReplicaFailure> failure) {
    return failure
        .map(it -> conditions.describe(TYPE, Conditions.TRUE, it.reason, it.message))
        .orElseGet(() -> conditions.remove(TYPE))
        .list();
  }

  private static String withoutPodNames(PodSet set, String error) {
    String text = PodRequests.withoutGeneratedNames(error, set.metadata().name() + "-");
    return text.substring(0, Math.min(text.length(), LONGEST_MESSAGE));
  }

  private static String gist(String message) {
    return NUMBER_OR_ID.matcher(POD_NAME.matcher(message).replaceAll("")).replaceAll("");
  }
}
