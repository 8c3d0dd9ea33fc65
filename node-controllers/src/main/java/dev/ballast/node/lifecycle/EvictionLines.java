package dev.ballast.node.lifecycle;

import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import javax.inject.Inject;
import javax.inject.Singleton;
import org.jspecify.annotations.Nullable;

/**
 * Each zone's line of nodes that wait for a NoExecute taint, first come first served. The first
 * node of a quiet zone goes at once. Until the zones have been surveyed, none does.
 */
@Singleton
final class EvictionLines {
  private static final class ZoneLine {
    final SequencedSet<String> nodes = new LinkedHashSet<>();
    double rate;
    @Nullable Instant lastServed;

    Optional<String> head() {
      return rate > 0 ? nodes.stream().findFirst() : Optional.empty();
    }
  }

  private final Map<String, ZoneLine> lines = new HashMap<>();
  private boolean withdrawn;

  @Inject
  EvictionLines() {}

  /**
   * Takes in a survey, and returns the node at the head of each line that moves.
   *
   * @param rates by zone; a zone that is not there has no nodes left
   * @param waiting the nodes that should have the taint and lack it, by zone
   */
  synchronized List<String> update(Map<String, Double> rates, Map<String, Set<String>> waiting) {
    lines.keySet().retainAll(rates.keySet());
    rates.forEach((zone, rate) -> {
      ZoneLine line = lines.computeIfAbsent(zone, _ -> new ZoneLine());
      Set<String> nodes = waiting.getOrDefault(zone, Set.of());
      line.rate = rate;
      line.nodes.retainAll(nodes);
      line.nodes.addAll(nodes);
    });
    return lines.values().stream().flatMap(line -> line.head().stream()).toList();
  }

  /** Stops every line until the next survey. */
  synchronized void halt() {
    lines.values().forEach(line -> line.rate = 0);
  }

  /** Sets whether the taints are withdrawn from every node, and returns whether that is news. */
  synchronized boolean withdraw(boolean all) {
    boolean news = withdrawn != all;
    withdrawn = all;
    return news;
  }

  synchronized boolean areWithdrawn() {
    return withdrawn;
  }

  /** When the node may be tainted; empty unless it is at the head of a line that moves. */
  synchronized Optional<Instant> turnOf(String node, String zone) {
    ZoneLine line = lines.get(zone);
    if (line == null || !line.head().equals(Optional.of(node))) {
      return Optional.empty();
    }
    return Optional.of(
        line.lastServed == null
            ? Instant.EPOCH
            : line.lastServed.plusNanos(Math.round(1e9 / line.rate)));
  }

  /** The node has had its turn. Returns the next in its line. */
  synchronized Optional<String> served(String node, String zone, Instant now) {
    ZoneLine line = lines.get(zone);
    if (line == null) {
      return Optional.empty();
    }
    line.nodes.remove(node);
    line.lastServed = now;
    return line.head();
  }
}
