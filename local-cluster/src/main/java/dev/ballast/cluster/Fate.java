package dev.ballast.cluster;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What becomes of a pod on a simulated node. The start of its first container's image names it. */
enum Fate {
  /** Runs, and never becomes ready. */
  BROKEN,
  /** Is in {@code CrashLoopBackOff}. */
  CRASHING,
  /** Is left alone, for a test to set its status. */
  IGNORED,
  /** Becomes ready, and when deleted takes its whole grace period to go. */
  LINGERING,
  /** Is in {@code ImagePullBackOff}. */
  MISSING,
  /** Fails at once, as when a kubelet's admission refuses it. */
  REJECTED,
  /** Becomes ready after a second. */
  SLOW,
  /** Gets no node. */
  UNSCHEDULABLE,
  /** Has the command {@code true}. */
  SUCCEEDS,
  /** Has the command {@code false}. */
  FAILS,
  /** Has any other image, and becomes ready at once. */
  READY;

  static Fate of(Document pod) {
    Document container = pod.list("spec", "containers").getFirst();
    String image = container.text("image");
    String command =
        String.join(" ", container.list("command").stream().map(c -> c.text()).toList());
    return switch (command) {
      case "true" -> SUCCEEDS;
      case "false" -> FAILS;
      default ->
          Stream.of(BROKEN, CRASHING, IGNORED, LINGERING, MISSING, REJECTED, SLOW, UNSCHEDULABLE)
              .filter(fate -> image.startsWith(fate.name().toLowerCase(Locale.ROOT)))
              .findFirst()
              .orElse(READY);
    };
  }

  /** The status of a pod that met this fate at the given time. {@code host} picks its addresses. */
  Map<String, Object> status(Document pod, Instant at, int host) {
    var status = new HashMap<>(outcome(pod, at));
    if (status.containsKey("startTime")) {
      String four = "10.%d.%d.%d".formatted(244 + (host >> 16), (host >> 8) & 255, host & 255);
      String six = "fd00:244::%x:%x".formatted(1 + (host >> 16), host & 0xffff);
      status.put("podIP", four);
      status.put("podIPs", List.of(Map.of("ip", four), Map.of("ip", six)));
    }
    return status;
  }

  private Map<String, Object> outcome(Document pod, Instant at) {
    String time = at.truncatedTo(ChronoUnit.SECONDS).toString();
    Map<String, Object> running = Map.of("running", Map.of("startedAt", time));
    return switch (this) {
      case READY, SLOW, LINGERING -> started(pod, "Running", true, running, time);
      case BROKEN -> started(pod, "Running", false, running, time);
      case CRASHING ->
          started(pod, "Running", false, waiting("CrashLoopBackOff", "it exits at once"), time);
      case MISSING ->
          started(pod, "Pending", false, waiting("ImagePullBackOff", "no such image"), time);
      case SUCCEEDS -> started(pod, "Succeeded", false, exited(0, "Completed"), time);
      case FAILS -> started(pod, "Failed", false, exited(1, "Error"), time);
      case REJECTED ->
          Map.of(
              "phase", "Failed",
              "reason", "SysctlForbidden",
              "message", "Pod was rejected: forbidden sysctl");
      case UNSCHEDULABLE -> {
        var condition = new HashMap<>(condition("PodScheduled", false, time));
        condition.putAll(Map.of("reason", "Unschedulable", "message", "no node can take the pod"));
        yield Map.of("conditions", List.of(condition));
      }
      case IGNORED -> Map.of();
    };
  }

  private Map<String, Object> started(
      Document pod, String phase, boolean ready, Map<String, Object> state, String time) {
    var containers =
        pod.list("spec", "containers").stream()
            .map(container ->
                Map.of(
                    "name",
                    container.text("name"),
                    "image",
                    container.text("image"),
                    "ready",
                    ready,
                    "restartCount",
                    this == CRASHING ? 3 : 0,
                    "state",
                    state))
            .toList();
    var conditions =
        List.of(condition("PodScheduled", true, time), condition("Ready", ready, time));
    return Map.of(
        "phase",
        phase,
        "startTime",
        time,
        "conditions",
        conditions,
        "containerStatuses",
        containers);
  }

  private static Map<String, String> condition(String type, boolean met, String time) {
    return Map.of("type", type, "status", met ? "True" : "False", "lastTransitionTime", time);
  }

  private static Map<String, Object> waiting(String reason, String message) {
    return Map.of("waiting", Map.of("reason", reason, "message", message));
  }

  private static Map<String, Object> exited(int code, String reason) {
    return Map.of("terminated", Map.of("exitCode", code, "reason", reason));
  }
}
