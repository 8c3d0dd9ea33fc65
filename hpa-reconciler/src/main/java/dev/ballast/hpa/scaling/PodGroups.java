package dev.ballast.hpa.scaling;

import dev.ballast.api.object.Pod;
import dev.ballast.hpa.Settings;
import dev.ballast.hpa.metrics.Metric;
import dev.ballast.hpa.metrics.Samples;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * A target's pods, by what their samples are worth. Terminating and finished pods are in no group.
 *
 * @param measured those whose sample counts, with its value
 * @param unready those that are still starting
 * @param missing those that should have a sample
 */
record PodGroups(List<Usage> measured, List<Pod> unready, List<Pod> missing) {
  /** What a pod uses, or is assumed to, in thousandths. */
  record Usage(Pod pod, long millis) {}

  static PodGroups of(
      Metric metric, List<Pod> pods, Samples samples, Settings settings, Instant now) {
    var groups = new PodGroups(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    boolean cpu = metric.isResource() && metric.name().equals("cpu");
    for (Pod pod : pods) {
      if (!pod.isActive()) {
        continue;
      }
      Samples.Sample sample = samples.byName().get(pod.metadata().name());
      if (pod.phase() == Pod.Phase.PENDING) {
        groups.unready.add(pod);
      } else if (sample == null) {
        groups.missing.add(pod);
      } else if (cpu && isWarmingUp(pod, sample, settings, now)) {
        groups.unready.add(pod);
      } else {
        groups.measured.add(new Usage(pod, sample.millis()));
      }
    }
    return groups;
  }

  /** The CPU that a pod burns while it starts says nothing about load. */
  private static boolean isWarmingUp(
      Pod pod, Samples.Sample sample, Settings settings, Instant now) {
    Instant started = pod.started();
    Instant changed = pod.readySince();
    if (started == null || changed == null) {
      return true;
    }
    if (now.isBefore(started.plus(settings.cpuInitialization()))) {
      return !pod.ready() || sample.taken().isBefore(changed.plus(sample.window()));
    }
    return !pod.ready() && changed.isBefore(started.plus(settings.readinessDelay()));
  }
}
