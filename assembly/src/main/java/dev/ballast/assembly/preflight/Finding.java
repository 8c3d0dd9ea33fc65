package dev.ballast.assembly.preflight;

import java.util.List;

/**
 * One result of a check.
 *
 * @param check what was checked, such as {@code permissions}
 * @param message a sentence for the operator
 */
record Finding(Severity severity, String check, String message) {
  enum Severity {
    /** Ballast must not be started so. */
    BLOCKER,
    /** It would work, but perhaps not as the operator expects. */
    WARNING,
    OK
  }

  static Finding blocker(String check, String message) {
    return new Finding(Severity.BLOCKER, check, message);
  }

  static Finding warning(String check, String message) {
    return new Finding(Severity.WARNING, check, message);
  }

  static Finding ok(String check, String message) {
    return new Finding(Severity.OK, check, message);
  }

  /** The findings of a check or, if it has none, that all is well. */
  static List<Finding> orOk(List<Finding> findings, String check, String message) {
    return findings.isEmpty() ? List.of(ok(check, message)) : findings;
  }
}
