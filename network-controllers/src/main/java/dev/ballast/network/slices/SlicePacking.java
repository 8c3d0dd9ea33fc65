package dev.ballast.network.slices;

import dev.ballast.api.object.Metadata;
import dev.ballast.network.service.Batch;
import dev.ballast.network.slices.SliceEndpoints.Identity;
import io.kubernetes.client.proto.V1Discovery.Endpoint;
import io.kubernetes.client.proto.V1Discovery.EndpointSlice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Decides which slice holds which endpoint. Each write goes to every node, so it touches few slices
 * and never rebalances them.
 *
 * <ol>
 *   <li>Endpoints are updated or dropped where they are.
 *   <li>New ones fill the slices that have changed anyway, the fullest first.
 *   <li>The rest go to the untouched slice that fits them best, or else into new ones.
 *   <li>A new slice takes the place of one that was emptied.
 * </ol>
 */
public final class SlicePacking {
  private final SliceTemplate template;
  private final Batch batch;
  private final Map<Group, SequencedMap<Identity, Endpoint>> waiting = new LinkedHashMap<>();
  private final Set<Identity> dropped = new HashSet<>();
  private final List<Draft> drafts = new ArrayList<>();
  private final List<Draft> emptied = new ArrayList<>();
  private final List<Metadata> strays = new ArrayList<>();

  private SlicePacking(SliceTemplate template, Batch batch) {
    this.template = template;
    this.batch = batch;
  }

  /**
   * Plans the writes.
   *
   * @param batch the pods in question; the endpoints of others stay as they are
   * @param wanted the endpoints that those pods should have
   */
  public static SlicePlan plan(
      SliceTemplate template,
      List<Slice> existing,
      Batch batch,
      Map<Group, List<Endpoint>> wanted) {
    var packing = new SlicePacking(template, batch);
    wanted.forEach(packing::want);
    existing.stream()
        .sorted(Comparator.comparing(it -> it.metadata().name()))
        .forEach(packing::revise);
    boolean moves =
        packing.waiting.values().stream()
            .anyMatch(it -> !Collections.disjoint(packing.dropped, it.keySet()));
    packing.waiting.forEach(packing::place);
    template.placeholders().forEach(packing::keepPlaceholder);
    packing.drafts.stream().filter(Draft::isNew).forEach(packing::recycle);
    return packing.finish(moves);
  }

  private void want(Group group, List<Endpoint> endpoints) {
    SequencedMap<Identity, Endpoint> byIdentity = new LinkedHashMap<>();
    endpoints.forEach(endpoint -> byIdentity.put(Identity.of(endpoint), endpoint));
    waiting.put(group, byIdentity);
  }

  private void revise(Slice slice) {
    if (!template.owns(slice)) {
      strays.add(slice.metadata());
      return;
    }
    var draft = new Draft(slice);
    if (batch.whole() || slice.mayHoldAny(batch.pods())) {
      draft.revise(template, endpoint -> successor(slice.group(), endpoint));
    }
    (draft.size() == 0 ? emptied : drafts).add(draft);
  }

  private Optional<Endpoint> successor(Group group, Endpoint endpoint) {
    if (!batch.whole() && !batch.pods().contains(endpoint.getTargetRef().getName())) {
      return Optional.of(endpoint);
    }
    Identity identity = Identity.of(endpoint);
    Map<Identity, Endpoint> wanted = waiting.get(group);
    Endpoint next = wanted == null ? null : wanted.remove(identity);
    if (next == null) {
      dropped.add(identity);
      return Optional.empty();
    }
    return Optional.of(SliceEndpoints.same(endpoint, next) ? endpoint : next);
  }

  private void place(Group group, SequencedMap<Identity, Endpoint> rest) {
    if (rest.isEmpty()) {
      return;
    }
    List<Draft> fullestFirst =
        drafts.stream()
            .filter(draft -> draft.group().equals(group))
            .sorted(Comparator.comparingInt(Draft::size).reversed())
            .toList();
    fullestFirst.stream().filter(Draft::isChanged).forEach(it -> it.fill(rest, template.limit()));
    while (!rest.isEmpty()) {
      fullestFirst.stream()
          .filter(draft -> draft.size() + rest.size() <= template.limit())
          .findFirst()
          .orElseGet(() -> begin(group))
          .fill(rest, template.limit());
    }
  }

  private Draft begin(Group group) {
    drafts.add(new Draft(group));
    return drafts.getLast();
  }

  private void keepPlaceholder(String family) {
    if (drafts.stream().noneMatch(draft -> draft.group().family().equals(family))) {
      var portless = new Group(family, List.of());
      takeEmptied(it -> it.equals(portless)).ifPresentOrElse(drafts::add, () -> begin(portless));
    }
  }

  private void recycle(Draft fresh) {
    takeEmptied(it -> it.family().equals(fresh.group().family())).ifPresent(fresh::replace);
  }

  private Optional<Draft> takeEmptied(Predicate<Group> test) {
    Optional<Draft> found = emptied.stream().filter(it -> test.test(it.group())).findFirst();
    found.ifPresent(emptied::remove);
    return found;
  }

  private SlicePlan finish(boolean moves) {
    if (template.owner().isDeleting()) {
      drafts.removeIf(Draft::isNew);
    }
    // An endpoint that moves joins its new slice before it leaves the old one.
    drafts.sort(Comparator.comparing(draft -> !draft.hasGrown()));
    return new SlicePlan(
        built(Draft::isNew),
        built(draft -> draft.isChanged() && !draft.isNew()),
        Stream.concat(strays.stream(), emptied.stream().map(it -> it.origin().metadata())).toList(),
        drafts.stream().filter(it -> !it.isChanged()).map(it -> it.origin().metadata()).toList(),
        moves,
        tally());
  }

  private List<EndpointSlice> built(Predicate<Draft> test) {
    return drafts.stream().filter(test).map(it -> it.build(template, batch.trigger())).toList();
  }

  private SlicePlan.Tally tally() {
    Map<Group, Integer> sizes = new HashMap<>();
    int endpoints = 0;
    int ready = 0;
    for (Draft draft : drafts) {
      sizes.merge(draft.group(), draft.size(), Integer::sum);
      endpoints += draft.size();
      ready += draft.ready();
    }
    int fewest =
        sizes.values().stream()
            .mapToInt(it -> Math.max(1, Math.ceilDiv(it, template.limit())))
            .sum();
    return new SlicePlan.Tally(endpoints, ready, drafts.size(), fewest);
  }
}
