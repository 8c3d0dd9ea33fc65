package dev.ballast.network.service;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.object.Key;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one sync of a Service must look at.
 *
 * @param whole whether that is every pod
 * @param pods the names of the pods that changed, if it is not
 * @param trigger the {@link TriggerTime} of its writes
 */
public record Batch(boolean whole, Set<String> pods, @Nullable Instant trigger) {
  /** Every pod, for no change of readiness. */
  public static final Batch WHOLE = new Batch(true, Set.of(), null);

  public Batch widened() {
    return new Batch(true, Set.of(), trigger);
  }

  /** Those of its pods that the Service selects now. */
  public List<Backend> selected(ServiceView service, Cache<Backend> cache) {
    String namespace = service.metadata().namespace();
    if (whole) {
      return cache.matching(namespace, service.selector());
    }
    return pods.stream()
        .flatMap(name -> cache.get(new Key(namespace, name)).stream())
        .filter(pod -> service.selector().matches(pod.metadata().labels()))
        .toList();
  }
}
