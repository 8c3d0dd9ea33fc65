package dev.ballast.network.endpoints;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.ballast.api.object.Metadata;
import dev.ballast.network.service.Backend;
import dev.ballast.network.service.Port;
import dev.ballast.network.service.ServiceView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The addresses of one Service's pods, kept in order. A pod is entered or removed in logarithmic
 * time, and {@link #listing} reads no more than an Endpoints object can hold.
 */
final class Roster {
  static final int CAPACITY = 1000;

  /**
   * What the Endpoints object should list.
   *
   * @param truncated whether addresses were left out for want of room
   */
  record Listing(List<Subset> subsets, boolean truncated) {}

  /** The pods that serve the same ports, and are all ready or all not. */
  private record Cohort(List<Port> ports, boolean ready) {}

  private record Seat(Cohort cohort, Address address) {}

  private final Map<Cohort, NavigableSet<Address>> cohorts = new HashMap<>();
  private final Map<String, Seat> seats = new HashMap<>();

  int size() {
    return seats.size();
  }

  /** Enters a pod that is not on it, if it belongs in the Service's Endpoints. */
  void add(ServiceView service, Backend pod) {
    Metadata metadata = pod.metadata();
    Optional<String> ip = service.families().stream().findFirst().flatMap(pod::ip);
    List<Port> ports = service.portsOn(pod);
    boolean reachable = !ports.isEmpty() || (service.headless() && service.targets().isEmpty());
    if (ip.isPresent() && reachable && (service.publishesNotReady() || !metadata.isDeleting())) {
      var seat =
          new Seat(
              new Cohort(ports, pod.ready() || service.publishesNotReady()),
              new Address(
                  ip.get(), metadata.uid(), metadata.name(), pod.node(), pod.hostnameIn(service)));
      seats.put(metadata.name(), seat);
      cohorts.computeIfAbsent(seat.cohort(), _ -> new TreeSet<>()).add(seat.address());
    }
  }

  void remove(String pod) {
    Seat seat = seats.remove(pod);
    if (seat != null) {
      cohorts.computeIfPresent(
          seat.cohort(), (_, all) -> all.remove(seat.address()) && all.isEmpty() ? null : all);
    }
  }

  /**
   * Over capacity, ready addresses come first, and each subset gets its part of the room, rounded
   * up until none is left.
   *
   * @param order the ports of the subsets that the object has, whose order is kept
   */
  Listing listing(List<List<Port>> order) {
    List<Map.Entry<Set<Cohort>, List<Port>>> joined = new ArrayList<>(joinedPorts().entrySet());
    joined.sort(
        Comparator.comparingInt(
            it -> order.contains(it.getValue()) ? order.indexOf(it.getValue()) : order.size()));
    int ready = joined.stream().mapToInt(it -> count(it.getKey(), true)).sum();
    int notReady = joined.stream().mapToInt(it -> count(it.getKey(), false)).sum();
    var readyRoom = new Room(ready, CAPACITY);
    var otherRoom = new Room(notReady, Math.max(0, CAPACITY - ready));
    List<Subset> subsets = new ArrayList<>();
    for (var members : joined) {
      var subset =
          new Subset(
              members.getValue(),
              first(members.getKey(), true, readyRoom),
              first(members.getKey(), false, otherRoom));
      if (!subset.ready().isEmpty() || !subset.notReady().isEmpty()) {
        subsets.add(subset);
      }
    }
    return new Listing(subsets, ready + notReady > CAPACITY);
  }

  /** Ports share a subset if the same pods serve them. A pod may so be in several subsets. */
  private Map<Set<Cohort>, List<Port>> joinedPorts() {
    Map<Port, Set<Cohort>> servers = new TreeMap<>();
    Set<Cohort> portless = new HashSet<>();
    for (Cohort cohort : cohorts.keySet()) {
      cohort
          .ports()
          .forEach(port -> servers.computeIfAbsent(port, _ -> new HashSet<>()).add(cohort));
      if (cohort.ports().isEmpty()) {
        portless.add(cohort);
      }
    }
    Map<Set<Cohort>, List<Port>> joined = new LinkedHashMap<>();
    servers.forEach(
        (port, members) -> joined.computeIfAbsent(members, _ -> new ArrayList<>()).add(port));
    if (!portless.isEmpty()) {
      joined.put(portless, List.of());
    }
    return joined;
  }

  private Stream<NavigableSet<Address>> addresses(Set<Cohort> members, boolean ready) {
    return members.stream()
        .filter(it -> it.ready() == ready)
        .map(it -> Objects.requireNonNull(cohorts.get(it)));
  }

  private int count(Set<Cohort> members, boolean ready) {
    return addresses(members, ready).mapToInt(Set::size).sum();
  }

  private List<Address> first(Set<Cohort> members, boolean ready, Room room) {
    int granted = room.grant(count(members, ready));
    Iterable<Address> merged =
        Iterables.mergeSorted(addresses(members, ready).toList(), Comparator.naturalOrder());
    return ImmutableList.copyOf(Iterables.limit(merged, granted));
  }

  /** Shares out {@code size} places among {@code demand} addresses. */
  private static final class Room {
    private final int demand;
    private final int size;
    private int left;

    Room(int demand, int size) {
      this.demand = demand;
      this.size = size;
      left = size;
    }

    int grant(int asked) {
      int granted =
          demand <= size ? asked : Math.min(left, (int) Math.ceil((double) asked / demand * size));
      left -= granted;
      return granted;
    }
  }
}
