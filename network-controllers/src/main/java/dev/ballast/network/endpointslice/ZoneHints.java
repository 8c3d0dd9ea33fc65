package dev.ballast.network.endpointslice;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Shares out a Service's ready endpoints of one family among the zones, by their capacity.
 *
 * <p>Say zone a has three quarters of the CPU, and a and b have four endpoints each. Then a should
 * get 6 and needs at least 5, or each would carry over 20% more than its part. So two move from b.
 *
 * @param zones the zone that each endpoint should serve, in the order given
 * @param obstacle why there are none; empty if there are
 */
record ZoneHints(List<String> zones, String obstacle) {
  private static final double OVERLOAD = 1.2;

  /**
   * A ready endpoint.
   *
   * @param hint the zone that it serves now; empty if it has none
   */
  record Member(String zone, String hint) {}

  static ZoneHints assign(ZoneShares shares, List<Member> members) {
    int count = members.size();
    Map<String, Integer> minimums = new HashMap<>();
    shares
        .byZone()
        .forEach(
            (zone, share) -> minimums.put(zone, (int) Math.ceil(share * count * (1 / OVERLOAD))));
    String obstacle = shares.obstacle().isEmpty() ? obstacle(members, minimums) : shares.obstacle();
    if (!obstacle.isEmpty()) {
      return new ZoneHints(List.of(), obstacle);
    }
    List<String> present = members.stream().map(Member::hint).toList();
    Map<String, Integer> served = counted(present);
    Map<String, Integer> quotas = quotas(shares, minimums, members);
    boolean valid =
        minimums.keySet().equals(served.keySet())
            && minimums.entrySet().stream()
                .allMatch(it -> served.getOrDefault(it.getKey(), 0) >= it.getValue());
    // Which endpoints move is arbitrary, so another manager's choice is as good as ours.
    return new ZoneHints(valid || served.equals(quotas) ? present : moved(members, quotas), "");
  }

  private static String obstacle(List<Member> members, Map<String, Integer> minimums) {
    if (members.stream().anyMatch(member -> member.zone().isEmpty())) {
      return "a ready endpoint is on a node with no zone label";
    }
    int needed = minimums.values().stream().mapToInt(it -> Math.max(1, it)).sum();
    return needed <= members.size()
        ? ""
        : "%d ready endpoints cannot be shared among %d zones without overloading some"
            .formatted(members.size(), minimums.size());
  }

  /** How many endpoints each zone gets. */
  private static Map<String, Integer> quotas(
      ZoneShares shares, Map<String, Integer> minimums, List<Member> members) {
    Map<String, Integer> quotas = counted(members.stream().map(Member::zone).toList());
    Map<String, Double> surplus = new TreeMap<>();
    shares
        .byZone()
        .forEach((zone, share) ->
            surplus.put(
                zone,
                quotas.getOrDefault(zone, 0)
                    - Math.max(share * members.size(), minimums.getOrDefault(zone, 0))));
    while (true) {
      var giver = Collections.max(surplus.entrySet(), Map.Entry.comparingByValue());
      var taker = Collections.min(surplus.entrySet(), Map.Entry.comparingByValue());
      double above = giver.getValue();
      double below = -taker.getValue();
      if (Math.min(above, below) < 0.5 || Math.max(above, below) < 1) {
        return quotas;
      }
      giver.setValue(above - 1);
      taker.setValue(1 - below);
      quotas.merge(giver.getKey(), -1, Integer::sum);
      quotas.merge(taker.getKey(), 1, Integer::sum);
    }
  }

  /**
   * Meets the quotas with as few endpoints abroad as can be, and those the ones that are already.
   */
  private static List<String> moved(List<Member> members, Map<String, Integer> quotas) {
    Map<String, Integer> surplus =
        new TreeMap<>(counted(members.stream().map(Member::zone).toList()));
    quotas.forEach((zone, quota) -> surplus.merge(zone, -quota, Integer::sum));
    List<String> zones = new ArrayList<>(members.stream().map(Member::zone).toList());
    for (int i = 0; i < zones.size(); i++) {
      move(zones, i, members.get(i).hint(), surplus);
    }
    for (String zone : List.copyOf(surplus.keySet())) {
      for (int i = 0; i < zones.size(); i++) {
        move(zones, i, zone, surplus);
      }
    }
    return zones;
  }

  private static void move(
      List<String> zones, int member, String to, Map<String, Integer> surplus) {
    if (surplus.getOrDefault(zones.get(member), 0) > 0 && surplus.getOrDefault(to, 0) < 0) {
      surplus.merge(zones.set(member, to), -1, Integer::sum);
      surplus.merge(to, 1, Integer::sum);
    }
  }

  private static Map<String, Integer> counted(List<String> zones) {
    Map<String, Integer> counts = new HashMap<>();
    zones.forEach(zone -> counts.merge(zone, 1, Integer::sum));
    return counts;
  }
}
