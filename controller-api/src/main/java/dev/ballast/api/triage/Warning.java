package dev.ballast.api.triage;

import dev.ballast.api.object.Described;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import io.kubernetes.client.proto.V1;
import java.time.Instant;

/**
 * A Warning event.
 *
 * @param subject the name of its object
 * @param uid that object's UID; may be empty
 */
record Warning(
    Metadata metadata, String subject, String uid, String reason, String message, Instant time)
    implements Described {
  static final Kind<Warning> KIND = Kinds.EVENT.where("type", "Warning").projectedWith(Warning::of);

  static Warning of(Metadata metadata, V1.Event event) {
    V1.ObjectReference about = event.getInvolvedObject();
    long seconds =
        Math.max(
            event.getLastTimestamp().getSeconds(),
            event.getSeries().getLastObservedTime().getSeconds());
    return new Warning(
        metadata,
        about.getName(),
        about.getUid(),
        event.getReason(),
        event.getMessage(),
        seconds > 0 ? Instant.ofEpochSecond(seconds) : metadata.created());
  }

  /** A StatefulSet's new pod has the name of its last one, whose events are still there. */
  boolean isAbout(Metadata object) {
    return uid.isEmpty() || uid.equals(object.uid());
  }
}
