package dev.ballast.hpa.workload;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.SelectorIndex;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.Pod;
import dev.ballast.api.object.Selector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.inject.Inject;

/** The pods that each autoscaler selects, and who else has a claim on them. */
public final class SelectedPods {
  private static final List<Kind<?>> CACHED =
      List.of(Kinds.REPLICA_SET, Kinds.DEPLOYMENT, Kinds.REPLICATION_CONTROLLER);
  private static final int DEEPEST = 4;

  private final SelectorIndex selectors = new SelectorIndex();
  private final Caches caches;
  private final Cache<Pod> pods;

  /**
   * A pod's controller, that one's controller, and so on.
   *
   * @param complete whether the last is known to have none
   */
  private record Lineage(List<Owner> owners, boolean complete) {
    boolean includes(Target target) {
      return owners.stream().anyMatch(it -> it.uid().equals(target.scale().metadata().uid()));
    }
  }

  @Inject
  SelectedPods(Caches caches) {
    this.caches = caches;
    this.pods = caches.of(Kinds.POD);
  }

  public void select(Key autoscaler, Selector selector) {
    selectors.put(autoscaler, selector);
  }

  public void forget(Key autoscaler) {
    selectors.remove(autoscaler);
  }

  /** The unfinished pods, in a fixed order, so that a message keeps naming the same one. */
  public List<Pod> of(Key autoscaler, Selector selector) {
    return pods.matching(autoscaler.namespace(), selector).stream()
        .filter(pod -> !pod.isFinished())
        .sorted(Comparator.comparing(pod -> pod.metadata().name()))
        .toList();
  }

  public Optional<String> trouble() {
    return pods.trouble();
  }

  /** The other autoscalers that select any of these pods, and would fight over them. */
  public List<String> rivals(Key autoscaler, List<Pod> selected) {
    return selected.stream()
        .map(pod -> pod.metadata().labels())
        .distinct()
        .flatMap(labels -> selectors.selecting(autoscaler.namespace(), labels).stream())
        .filter(other -> !other.equals(autoscaler))
        .map(Key::name)
        .distinct()
        .sorted()
        .toList();
  }

  /** The workloads other than {@code target} that surely own some of these pods. */
  public List<String> otherWorkloads(Target target, List<Pod> selected) {
    String namespace = target.scale().metadata().namespace();
    List<Lineage> lineages =
        selected.stream()
            .filter(Pod::isActive)
            .flatMap(pod -> pod.metadata().controller().stream())
            .distinct()
            .map(owner -> lineage(namespace, owner))
            .toList();
    // A custom kind may run its pods through workloads that it does not own, or that are not
    // cached.
    boolean builtIn =
        Stream.concat(CACHED.stream(), Stream.of(Kinds.STATEFUL_SET))
            .anyMatch(it -> it.type().equals(target.type()));
    boolean ownsPods = lineages.stream().anyMatch(it -> it.includes(target));
    return lineages.stream()
        .filter(it -> !it.includes(target))
        .filter(it ->
            it.complete()
                ? builtIn || ownsPods
                : builtIn && !it.owners().getLast().is(Kinds.REPLICA_SET.type()))
        .map(it -> it.owners().getLast())
        .map(owner -> owner.kind() + "/" + owner.name())
        .distinct()
        .sorted()
        .toList();
  }

  private Lineage lineage(String namespace, Owner first) {
    List<Owner> owners = new ArrayList<>(List.of(first));
    while (owners.size() < DEEPEST) {
      Owner last = owners.getLast();
      Optional<Metadata> object =
          CACHED.stream().flatMap(kind -> cached(kind, namespace, last).stream()).findFirst();
      Optional<Owner> next = object.flatMap(Metadata::controller);
      if (next.isEmpty()) {
        return new Lineage(owners, object.isPresent());
      }
      owners.add(next.get());
    }
    return new Lineage(owners, false);
  }

  private <T> Optional<Metadata> cached(Kind<T> kind, String namespace, Owner owner) {
    return owner.kind().equals(kind.type().kind())
        ? caches
            .of(kind)
            .get(new Key(namespace, owner.name()))
            .map(kind::metadata)
            .filter(it -> it.uid().equals(owner.uid()))
        : Optional.empty();
  }
}
