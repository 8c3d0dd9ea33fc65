package dev.ballast.network.endpointslice;

import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Each zone's part of the cluster's CPU, and so of its traffic.
 *
 * @param obstacle why no Service can have hints; empty if nothing stands in the way
 */
record ZoneShares(SortedMap<String, Double> byZone, String obstacle) {
  static ZoneShares of(List<Site> nodes) {
    SortedMap<String, Double> cores = new TreeMap<>();
    List<Site> counted =
        nodes.stream()
            .filter(Site::counted)
            .sorted(Comparator.comparing(it -> it.metadata().name()))
            .toList();
    for (Site node : counted) {
      if (node.zone().isEmpty() || node.cores() <= 0) {
        String lack = node.zone().isEmpty() ? "zone label" : "allocatable CPU";
        return new ZoneShares(
            new TreeMap<>(), "node " + node.metadata().name() + " has no " + lack);
      }
      // In thousandths, which add up exactly.
      cores.merge(node.zone(), Math.rint(1000 * node.cores()), Double::sum);
    }
    double total = cores.values().stream().mapToDouble(it -> it).sum();
    cores.replaceAll((_, own) -> own / total);
    return new ZoneShares(cores, cores.size() < 2 ? "fewer than two zones have a ready node" : "");
  }
}
