package dev.ballast.runtime.wire;

import com.google.protobuf.ByteString;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Pod;
import dev.ballast.api.object.Pod.Phase;
import dev.ballast.api.object.Pod.Trouble;
import io.kubernetes.client.proto.V1.ContainerState;
import io.kubernetes.client.proto.V1.ContainerStateTerminated;
import io.kubernetes.client.proto.V1.ContainerStateWaiting;
import io.kubernetes.client.proto.V1.ContainerStatus;
import io.kubernetes.client.proto.V1.PodCondition;
import io.kubernetes.client.proto.V1.PodStatus;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a pod's status, and picks the one cause that best says why it is not ready. */
final class PodStatusDecoder {
  private static final int MESSAGE_LIMIT = 256;
  private static final Interner<Trouble> TROUBLES = new Interner<>();

  /** What a container says while it merely waits its turn; any other reason tells more. */
  private static final Set<String> ROUTINE = Set.of("PodInitializing", "ContainerCreating");

  private Phase phase = Phase.PENDING;
  private String reason = "";
  private String message = "";
  private boolean ready;
  private int restarts;
  private int sidecarRestarts;
  private @Nullable Instant started;
  private @Nullable Instant readySince;
  private @Nullable Trouble scheduling;
  private @Nullable Trouble container;
  private @Nullable Trouble readiness;
  private Pod.@Nullable Disruption disruption;

  PodStatusDecoder(ByteString status, Set<String> sidecars) {
    for (var field = new Fields(status); field.next(); ) {
      switch (field.number()) {
        case PodStatus.PHASE_FIELD_NUMBER -> phase = phase(field.text());
        case PodStatus.REASON_FIELD_NUMBER -> reason = field.text();
        case PodStatus.MESSAGE_FIELD_NUMBER -> message = field.text();
        case PodStatus.STARTTIME_FIELD_NUMBER -> started = field.time();
        case PodStatus.CONDITIONS_FIELD_NUMBER -> readCondition(field.bytes());
        case PodStatus.CONTAINERSTATUSES_FIELD_NUMBER ->
            restarts = Math.max(restarts, readContainer(field.bytes()));
        case PodStatus.INITCONTAINERSTATUSES_FIELD_NUMBER -> {
          ByteString init = field.bytes();
          int count = readContainer(init);
          if (sidecars.contains(Fields.firstText(init, ContainerStatus.NAME_FIELD_NUMBER))) {
            sidecarRestarts = Math.max(sidecarRestarts, count);
          }
        }
        default -> {}
      }
    }
  }

  Pod complete(Metadata metadata, String node, int deletionCost, Pod.Requests requests) {
    return new Pod(
        metadata,
        node,
        phase,
        started,
        ready,
        readySince,
        restarts,
        sidecarRestarts,
        deletionCost,
        requests,
        cause(),
        disruption);
  }

  private @Nullable Trouble cause() {
    if (ready && phase != Phase.FAILED) {
      return null;
    }
    if (!reason.isEmpty()) {
      return trouble(reason, message);
    }
    if (scheduling != null) {
      return scheduling;
    }
    return container != null ? container : readiness;
  }

  private static Phase phase(String text) {
    return switch (text) {
      case "Pending", "" -> Phase.PENDING;
      case "Running" -> Phase.RUNNING;
      case "Succeeded" -> Phase.SUCCEEDED;
      case "Failed" -> Phase.FAILED;
      default -> Phase.UNKNOWN;
    };
  }

  private void readCondition(ByteString condition) {
    String type = "";
    boolean holds = false;
    Instant since = Instant.EPOCH;
    String why = "";
    String detail = "";
    for (var field = new Fields(condition); field.next(); ) {
      switch (field.number()) {
        case PodCondition.TYPE_FIELD_NUMBER -> type = field.text();
        case PodCondition.STATUS_FIELD_NUMBER -> holds = field.text().equals("True");
        case PodCondition.LASTTRANSITIONTIME_FIELD_NUMBER -> since = field.time();
        case PodCondition.REASON_FIELD_NUMBER -> why = field.text();
        case PodCondition.MESSAGE_FIELD_NUMBER -> detail = field.text();
        default -> {}
      }
    }
    switch (type) {
      case "Ready" -> {
        ready = holds;
        readySince = since;
        readiness = trouble(why, detail);
      }
      case "PodScheduled" -> scheduling = holds ? null : trouble(why, detail);
      case "DisruptionTarget" -> disruption = holds ? new Pod.Disruption(why, since) : null;
      default -> {}
    }
  }

  /** Notes the container's trouble, and returns its restart count. */
  private int readContainer(ByteString status) {
    int count = 0;
    for (var field = new Fields(status); field.next(); ) {
      if (field.number() == ContainerStatus.RESTARTCOUNT_FIELD_NUMBER) {
        count = (int) field.integer();
      } else if (field.number() == ContainerStatus.STATE_FIELD_NUMBER) {
        Trouble found = troubleIn(field.bytes());
        if (found != null && (container == null || ROUTINE.contains(container.reason()))) {
          container = found;
        }
      }
    }
    return count;
  }

  private static @Nullable Trouble troubleIn(ByteString state) {
    ByteString waiting = Fields.first(state, ContainerState.WAITING_FIELD_NUMBER);
    if (!waiting.isEmpty()) {
      return trouble(
          Fields.firstText(waiting, ContainerStateWaiting.REASON_FIELD_NUMBER),
          Fields.firstText(waiting, ContainerStateWaiting.MESSAGE_FIELD_NUMBER));
    }
    ByteString ended = Fields.first(state, ContainerState.TERMINATED_FIELD_NUMBER);
    String why = Fields.firstText(ended, ContainerStateTerminated.REASON_FIELD_NUMBER);
    return why.equals("Completed")
        ? null
        : trouble(why, Fields.firstText(ended, ContainerStateTerminated.MESSAGE_FIELD_NUMBER));
  }

  private static @Nullable Trouble trouble(String reason, String message) {
    return reason.isEmpty()
        ? null
        : TROUBLES.share(new Trouble(reason, Text.cut(message, MESSAGE_LIMIT)));
  }
}
