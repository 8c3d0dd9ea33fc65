package dev.ballast.apps.daemonset;

import dev.ballast.api.Events;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Pod;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.support.PodOutcome;
import dev.ballast.support.PodRequests;
import dev.ballast.support.Revision;
import io.kubernetes.client.proto.V1Apps.DaemonSet;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import javax.inject.Inject;

/** Creates and deletes a DaemonSet's pods, and leaves its ledger showing the result. */
final class DaemonPods {
  /** The most creates, and the most deletes, of one reconcile. Their events bring the next. */
  private static final int BURST = 250;

  private static final Kind<DaemonSet> KIND = Kinds.DAEMON_SET;

  private final Cache<DaemonSet> sets;
  private final Cache<DaemonPod> pods;
  private final Ledgers ledgers;
  private final NodeView nodes;
  private final PodRequests requests;
  private final Writer writer;
  private final Events events;
  private final WorkQueue queue;
  private final InstantSource clock;

  @Inject
  DaemonPods(
      Caches caches,
      Ledgers ledgers,
      NodeView nodes,
      Writer writer,
      Events events,
      WorkQueue queue,
      InstantSource clock) {
    this.sets = caches.of(KIND);
    this.pods = caches.of(DaemonPod.KIND);
    this.ledgers = ledgers;
    this.nodes = nodes;
    this.requests = new PodRequests(writer);
    this.writer = writer;
    this.events = events;
    this.queue = queue;
    this.clock = clock;
  }

  /** Gives each node the pods that it should have, and then takes the rollout's next step. */
  void sync(DaemonSet object, TrackedSet set) {
    NodeLedger ledger = set.ledger();
    List<DaemonPod> surplus = ledger.surplus(BURST);
    noteFinished(object, set, surplus);
    Optional<RuntimeException> notDeleted = delete(object, set, surplus);
    List<String> lacking = ledger.lacking(BURST);
    rethrow(create(object, set, lacking).or(() -> notDeleted));
    RollingUpdate step = RollingUpdate.next(ledger, BURST - lacking.size(), BURST - surplus.size());
    Optional<RuntimeException> notReplaced = delete(object, set, step.delete());
    rethrow(create(object, set, step.create()).or(() -> notReplaced));
  }

  /** Gives the pods of these revisions the latest one's hash. */
  void relabel(TrackedSet set, List<Revision> duplicates) {
    Set<String> hashes = duplicates.stream().map(DaemonSpec::hashOf).collect(Collectors.toSet());
    var labels = Map.of(Revision.POD_LABEL, set.spec().hash());
    for (DaemonPod pod : pods.ownedBy(set.spec().metadata())) {
      if (hashes.contains(pod.hash())) {
        Metadata metadata = pod.metadata();
        writer.patch(
            DaemonPod.KIND,
            metadata.key(),
            Patch.merge(Map.of("metadata", Map.of("uid", metadata.uid(), "labels", labels))));
      }
    }
  }

  private Optional<RuntimeException> create(
      DaemonSet object, TrackedSet set, List<String> onNodes) {
    if (onNodes.isEmpty()) {
      return Optional.empty();
    }
    DaemonSpec spec = set.spec();
    PodOutcome outcome =
        requests.create(
            onNodes.stream().map(node -> new PodRequests.NewPod(spec.podFor(node), node)).toList(),
            () -> isUnchanged(spec) ? BURST : 0);
    List<DaemonPod> created =
        outcome.pods().stream()
            .flatMap(name -> pods.get(new Key(spec.metadata().namespace(), name)).stream())
            .toList();
    created.stream()
        .flatMap(pod -> conflict(pod).stream())
        .findFirst()
        .ifPresent(message -> events.warning(KIND, object, "FailedPlacement", message));
    if (outcome.error().isPresent()) {
      // The cache may now hold a pod whose name we were not told.
      set.markStale();
    }
    return settle(object, set, outcome, created);
  }

  private Optional<RuntimeException> delete(
      DaemonSet object, TrackedSet set, List<DaemonPod> victims) {
    return victims.isEmpty()
        ? Optional.empty()
        : settle(
            object,
            set,
            requests.delete(victims.stream().map(DaemonPod::metadata).toList()),
            victims);
  }

  private Optional<RuntimeException> settle(
      DaemonSet object, TrackedSet set, PodOutcome outcome, List<DaemonPod> touched) {
    if (!outcome.pods().isEmpty()) {
      queue.progressed(set.spec().metadata().key());
    }
    touched.forEach(set::mark);
    ledgers.refresh(set);
    return outcome.report(events, KIND, object).error();
  }

  private void noteFinished(DaemonSet object, TrackedSet set, List<DaemonPod> surplus) {
    List<String> failedOn = new ArrayList<>();
    for (DaemonPod pod : surplus) {
      if (pod.phase() == Pod.Phase.FAILED) {
        failedOn.add(pod.node());
        events.warning(
            KIND,
            object,
            "FailedDaemonPod",
            "Found failed daemon pod %s on node %s, will try to kill it"
                .formatted(pod.metadata().key(), pod.node()));
      } else if (pod.phase() == Pod.Phase.SUCCEEDED) {
        events.normal(
            KIND,
            object,
            "SucceededDaemonPod",
            "Found succeeded daemon pod %s on node %s, will try to delete it"
                .formatted(pod.metadata().key(), pod.node()));
      }
    }
    set.backOff(failedOn, clock.instant());
  }

  private Optional<String> conflict(DaemonPod pod) {
    return nodes
        .newest(pod.node())
        .map(pod::unmetSelector)
        .filter(unmet -> !unmet.isEmpty())
        .map(unmet ->
            "Admission added the node selector %s to the pod for node %s, which lacks it. Exempt the namespace, or add the selector to the template"
                .formatted(String.join(",", unmet), pod.node()));
  }

  private boolean isUnchanged(DaemonSpec spec) {
    return sets.get(spec.metadata().key()).filter(it -> spec.isOf(it.getMetadata())).isPresent();
  }

  private static void rethrow(Optional<RuntimeException> error) {
    if (error.isPresent()) {
      throw error.get();
    }
  }
}
