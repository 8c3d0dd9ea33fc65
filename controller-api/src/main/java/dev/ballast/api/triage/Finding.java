package dev.ballast.api.triage;

import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import java.util.List;

/**
 * An unhealthy object, and one cause.
 *
 * @param severity how bad it is
 * @param type the object's kind
 * @param object the object
 * @param symptom what is wrong with it, such as "0/3 pods are ready"
 * @param cause why
 * @param changes what its stuck rollout changes in the template
 */
public record Finding(
    Severity severity,
    ResourceType type,
    Metadata object,
    String symptom,
    RootCause cause,
    List<String> changes) {
  /** How bad a finding is, worst first. */
  public enum Severity {
    /** It does none of its work. */
    DOWN,
    /** It does a part of its work, or cannot change. */
    DEGRADED,
    /** It works for now. */
    WARNING
  }

  /** A finding about no rollout. */
  public Finding(
      Severity severity, ResourceType type, Metadata object, String symptom, RootCause cause) {
    this(severity, type, object, symptom, cause, List.of());
  }
}
