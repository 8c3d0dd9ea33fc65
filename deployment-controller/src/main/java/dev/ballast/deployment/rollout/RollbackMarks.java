package dev.ballast.deployment.rollout;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/**
 * What automatic rollback keeps on ReplicaSets. On the Deployment, the tool that applies a bad
 * template again could erase it; on the failed set, the history limit could.
 */
final class RollbackMarks {
  /**
   * {@code NAME@REVISION}: the set completed as that revision. The name is there because {@code
   * kubectl rollout undo} and the stock manager copy annotations from one set to another.
   */
  static final String COMPLETED = "ballast.dev/completed";

  /** {@code HASH@GENERATION,…}: the templates that were rolled back to this set, and when. */
  static final String ROLLED_BACK = "ballast.dev/rolled-back-from";

  private RollbackMarks() {}

  static OptionalLong completedAs(Revision revision) {
    Long number = read(revision, COMPLETED).get(revision.name());
    return number == null ? OptionalLong.empty() : OptionalLong.of(number);
  }

  static Map<String, Long> read(Revision revision, String annotation) {
    Map<String, Long> marks = new LinkedHashMap<>();
    String text = revision.set().getMetadata().getAnnotationsOrDefault(annotation, "");
    Arrays.stream(text.split(","))
        .filter(it -> it.matches("[^@]+@\\d{1,18}"))
        .map(it -> it.split("@"))
        .forEach(it -> marks.put(it[0], Long.valueOf(it[1])));
    return marks;
  }

  static String print(Map<String, Long> marks) {
    return marks.entrySet().stream()
        .map(it -> it.getKey() + "@" + it.getValue())
        .collect(Collectors.joining(","));
  }
}
