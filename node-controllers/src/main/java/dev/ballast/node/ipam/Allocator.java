package dev.ballast.node.ipam;

import dev.ballast.node.model.NodeView;
import dev.ballast.support.net.Cidr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Chooses blocks, and never one twice.
 *
 * <p>What is taken is worked out afresh from all nodes each time, so no count can drift. Beyond
 * that, a block that was offered to a node stays that node's until it has a range or is gone: a
 * write that seemed to fail may have landed, or may yet.
 */
final class Allocator {
  private final AddressPlan plan;
  private final Supplier<List<NodeView>> nodes;
  private final Map<String, List<Cidr>> offersByUid = new HashMap<>();

  /** Where each pool's search goes on, so that a freed block is reused as late as can be. */
  private final Map<Pool, Long> cursors = new HashMap<>();

  Allocator(AddressPlan plan, Supplier<List<NodeView>> nodes) {
    this.plan = plan;
    this.nodes = nodes;
  }

  /**
   * A block from each pool; empty if any is full. A node is offered the same blocks each time,
   * unless another has since been created with one of them.
   */
  synchronized Optional<List<Cidr>> offer(NodeView node) {
    List<Cidr> assigned = assigned();
    List<Cidr> taken = withOffers(assigned);
    List<Cidr> earlier = offersByUid.getOrDefault(node.metadata().uid(), List.of());
    List<Cidr> blocks = new ArrayList<>();
    Map<Pool, Long> moved = new HashMap<>();
    for (Pool pool : plan.pools()) {
      Optional<Cidr> kept =
          earlier.stream()
              .filter(it -> it.overlaps(pool.range()) && assigned.stream().noneMatch(it::overlaps))
              .findFirst();
      if (kept.isPresent()) {
        blocks.add(kept.get());
        continue;
      }
      Optional<Long> number = pool.next(taken, cursors.getOrDefault(pool, 0L));
      if (number.isEmpty()) {
        return Optional.empty();
      }
      blocks.add(pool.block(number.get()));
      moved.put(pool, number.get() + 1);
    }
    cursors.putAll(moved);
    offersByUid.put(node.metadata().uid(), blocks);
    return Optional.of(List.copyOf(blocks));
  }

  /** Every range that no further node may overlap. */
  synchronized List<Cidr> taken() {
    return withOffers(assigned());
  }

  private List<Cidr> withOffers(List<Cidr> assigned) {
    return Stream.concat(assigned.stream(), offersByUid.values().stream().flatMap(List::stream))
        .toList();
  }

  /**
   * The ranges of Services and nodes. The same snapshot settles the offers, so none falls between.
   */
  private List<Cidr> assigned() {
    List<Cidr> taken = new ArrayList<>(plan.reserved());
    Set<String> waiting = new HashSet<>();
    for (NodeView node : nodes.get()) {
      node.podCidrs().forEach(range -> taken.add(Cidr.parse(range)));
      if (node.podCidrs().isEmpty()) {
        waiting.add(node.metadata().uid());
      }
    }
    offersByUid.keySet().retainAll(waiting);

    return taken;
  }
}
