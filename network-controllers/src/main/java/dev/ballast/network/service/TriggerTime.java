package dev.ballast.network.service;

import io.kubernetes.client.proto.Meta.ObjectMeta;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The annotation from which kube-proxy measures how long a change took to reach it. */
public final class TriggerTime {
  public static final String ANNOTATION = "endpoints.kubernetes.io/last-change-trigger-time";

  private TriggerTime() {}

  /** Sets it, or removes it from a write that no change of readiness caused. */
  public static void stamp(ObjectMeta.Builder metadata, @Nullable Instant time) {
    if (time == null) {
      metadata.removeAnnotations(ANNOTATION);
    } else {
      metadata.putAnnotations(ANNOTATION, time.toString());
    }
  }

  static @Nullable Instant earliest(@Nullable Instant one, @Nullable Instant other) {
    return one == null || (other != null && other.isBefore(one)) ? other : one;
  }
}
