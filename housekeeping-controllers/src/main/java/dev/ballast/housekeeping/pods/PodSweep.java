package dev.ballast.housekeeping.pods;

import dev.ballast.api.Flags;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Pod;
import io.kubernetes.client.proto.V1;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import javax.inject.Inject;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every 20 seconds, deletes the surplus of finished pods and the pods that are stranded. */
final class PodSweep implements Reconciler<Key> {
  /** Nodes are large and change often, so the few that matter are read when they do. */
  static final Kind<Metadata> NODES = Kind.metadataOnly(Kinds.NODE.type());

  private static final Logger LOG = LoggerFactory.getLogger(PodSweep.class);
  private static final Duration PERIOD = Duration.ofSeconds(20);
  private static final int AT_ONCE = 16;

  /** How long a node must be absent. A kubelet that registers again keeps its pods. */
  private static final Duration QUARANTINE = Duration.ofSeconds(40);

  private final Cache<Pod> pods;
  private final Cache<Metadata> nodes;
  private final Reader reader;
  private final Writer writer;
  private final InstantSource clock;
  private final int threshold;
  private final Map<String, Instant> absentSince = new ConcurrentHashMap<>();

  /** The UIDs of pods that were deleted with no grace, and that only a finalizer keeps. */
  private final Set<String> collected = ConcurrentHashMap.newKeySet();

  @Inject
  PodSweep(Caches caches, Reader reader, Writer writer, InstantSource clock, Flags flags) {
    this.pods = caches.of(Kinds.POD);
    this.nodes = caches.of(NODES);
    this.reader = reader;
    this.writer = writer;
    this.clock = clock;
    this.threshold = flags.get(PodCollection.THRESHOLD);
    nodes.onChange(change -> absentSince.remove(change.latest().name()));
  }

  @Override
  public Result reconcile(Key sweep) {
    Instant now = clock.instant();
    List<Pod> all = pods.all();
    collected.retainAll(
        all.stream()
            .filter(pod -> pod.metadata().isDeleting() && pod.isFinished())
            .map(pod -> pod.metadata().uid())
            .collect(Collectors.toSet()));
    Set<String> gone = longAbsentNodes(all, now);
    all.stream()
        .filter(pod -> pod.metadata().isDeleting() || gone.contains(pod.node()))
        .collect(Collectors.groupingBy(Pod::node))
        .forEach((node, suspects) -> delete(stranded(node, suspects, gone.contains(node))));
    if (pods.trouble().isEmpty()) {
      delete(Doomed.surplus(pods.all(), threshold));
    }
    return Result.againAt(now.plus(PERIOD));
  }

  private Set<String> longAbsentNodes(List<Pod> all, Instant now) {
    Set<String> absent =
        all.stream()
            .map(Pod::node)
            .distinct()
            .filter(node -> !node.isEmpty() && nodes.get(Key.of(node)).isEmpty())
            .collect(Collectors.toCollection(HashSet::new));
    absentSince.keySet().retainAll(absent);
    absent.removeIf(
        node -> now.isBefore(absentSince.computeIfAbsent(node, _ -> now).plus(QUARANTINE)));
    return absent;
  }

  /** Those of a node's terminating or homeless pods that no kubelet will remove. */
  private List<Doomed> stranded(String name, List<Pod> suspects, boolean longAbsent) {
    if (name.isEmpty()) {
      return Doomed.all(suspects, Doomed.Cause.NEVER_SCHEDULED);
    }
    try {
      Optional<V1.Node> node = reader.get(Kinds.NODE, Key.of(name));
      if (node.isEmpty() && longAbsent) {
        return Doomed.all(suspects, Doomed.Cause.NODE_GONE);
      }
      List<Pod> terminating = suspects.stream().filter(pod -> pod.metadata().isDeleting()).toList();
      return node.filter(Doomed::isOutOfService).isPresent()
          ? Doomed.all(terminating, Doomed.Cause.NODE_OUT_OF_SERVICE)
          : List.of();
    } catch (ApiException e) {
      LOG.warn("Keeping the pods of node {}, which cannot be looked up: {}", name, e.getMessage());
      return List.of();
    }
  }

  private void delete(List<Doomed> doomed) {
    List<String> failures =
        doomed.stream()
            .filter(it -> !collected.contains(it.pod().metadata().uid()))
            .gather(Gatherers.mapConcurrent(AT_ONCE, this::delete))
            .flatMap(Optional::stream)
            .toList();
    if (!failures.isEmpty()) {
      LOG.warn(
          "Could not collect {} of {} pods, such as {}",
          failures.size(),
          doomed.size(),
          failures.getFirst());
    }
  }

  /** Returns what went wrong, if anything. A pod that has changed is judged at the next sweep. */
  private Optional<String> delete(Doomed doomed) {
    Pod pod = doomed.pod();
    try {
      if (!pod.isFinished()) {
        pod = writer.patch(Kinds.POD, pod.metadata().key(), doomed.failure(clock.instant()));
      }
      writer.delete(
          Kinds.POD.type(), pod.metadata(), Deletion.BACKGROUND.immediately().ifUnchanged());
      collected.add(pod.metadata().uid());
      return Optional.empty();
    } catch (ApiException e) {
      return e.isConflict() || e.isNotFound()
          ? Optional.empty()
          : Optional.of(pod.metadata().key() + ": " + e.getMessage());
    }
  }
}
