package dev.ballast.apps.statefulset;

import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A pod's place in a StatefulSet, which its name gives: {@code db-2} is ordinal 2 of {@code db}.
 */
record Ordinal(String set, int index) {
  private static final String NAME_LABEL = "statefulset.kubernetes.io/pod-name";
  private static final String INDEX_LABEL = "apps.kubernetes.io/pod-index";
  private static final Pattern INDEX = Pattern.compile("0|[1-9]\\d{0,9}");

  static Optional<Ordinal> of(String podName) {
    int dash = podName.lastIndexOf('-');
    String digits = podName.substring(dash + 1);
    return dash > 0
            && INDEX.matcher(digits).matches()
            && Long.parseLong(digits) <= Integer.MAX_VALUE
        ? Optional.of(new Ordinal(podName.substring(0, dash), Integer.parseInt(digits)))
        : Optional.empty();
  }

  String podName() {
    return set + "-" + index;
  }

  String claimName(PersistentVolumeClaim template) {
    return template.getMetadata().getName() + "-" + podName();
  }

  /**
   * The ordinal of {@code set} that a claim was made for, if it was made from one of its templates.
   */
  static Optional<Ordinal> ofClaim(StatefulSpec set, String claim) {
    return of(claim)
        .map(it -> set.ordinal(it.index()))
        .filter(it -> set.claimTemplates().stream().map(it::claimName).anyMatch(claim::equals));
  }

  /** The labels by which a Service can select this one pod. */
  Map<String, String> labels() {
    return Map.of(NAME_LABEL, podName(), INDEX_LABEL, String.valueOf(index));
  }
}
