package dev.ballast.assembly.preflight;

import dev.ballast.api.Flag;
import dev.ballast.api.command.CommandException;
import dev.ballast.api.object.Json;
import dev.ballast.assembly.flags.ElectionFlags;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.flags.ManagerFlags;
import dev.ballast.assembly.flags.Preview;
import dev.ballast.runtime.connection.JsonApi;
import dev.ballast.runtime.election.Lease;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What a cluster shows of its kube-controller-manager.
 *
 * @param pods its mirror pods, by name
 */
record StockManager(LeaseState lease, List<MirrorPod> pods) {
  /** As kubeadm and RKE2 label it, and as kOps and Talos do. */
  private static final List<String> LABELS = List.of("component", "k8s-app");

  private static final String NAME = ElectionFlags.STOCK_LEASE;

  /** One look cannot time a Lease, so this allows for its holder's clock. */
  private static final Duration LAPSED_AFTER = Duration.ofMinutes(2);

  enum LeaseState {
    ABSENT,
    HELD,
    LAPSED,
    UNREADABLE
  }

  /**
   * One static pod.
   *
   * @param unknown the names of its flags that Ballast would refuse
   */
  record MirrorPod(String name, GivenFlags flags, List<String> unknown) {}

  static StockManager read(JsonApi api, List<Flag<?>> known) {
    Map<String, MirrorPod> pods = new TreeMap<>();
    for (String label : LABELS) {
      for (Json pod : podsLabelled(api, label)) {
        mirrorPod(pod, known).ifPresent(found -> pods.put(found.name(), found));
      }
    }
    return new StockManager(leaseState(api), List.copyOf(pods.values()));
  }

  /** Unless it is known to be gone, it is taken to run. */
  boolean runs() {
    return !pods.isEmpty() || lease == LeaseState.HELD || lease == LeaseState.UNREADABLE;
  }

  /** The flags follow the program's name, which a wrapper may precede with flags of its own. */
  static Optional<MirrorPod> mirrorPod(Json pod, List<Flag<?>> known) {
    for (Json container : pod.at("spec", "containers").list()) {
      List<String> words =
          Stream.of("command", "args")
              .flatMap(field -> container.at(field).list().stream())
              .map(Json::text)
              .toList();
      List<String> fromProgram =
          words.stream().dropWhile(word -> !word.matches("([^-].*/|/)?" + NAME)).toList();
      if (!fromProgram.isEmpty()) {
        var given = Preview.of(known, fromProgram.subList(1, fromProgram.size()));
        List<String> unknown =
            given.unmatched().stream()
                .filter(word -> word.startsWith("-"))
                .map(word -> word.split("=", 2)[0])
                .toList();
        return Optional.of(
            new MirrorPod(pod.at("metadata", "name").text(), given.flags(), unknown));
      }
    }
    return Optional.empty();
  }

  private static List<Json> podsLabelled(JsonApi api, String label) {
    try {
      return api.get(
              api.url("api/v1/namespaces", ManagerFlags.SYSTEM_NAMESPACE, "pods")
                  .newBuilder()
                  .addQueryParameter("labelSelector", label + "=" + NAME)
                  .build())
          .at("items")
          .list();
    } catch (IOException e) {
      if (e instanceof JsonApi.Refusal refusal && refusal.code() == 403) {
        return List.of();
      }
      throw new CommandException("cannot list the stock manager's pods: " + e.getMessage());
    }
  }

  private static LeaseState leaseState(JsonApi api) {
    try {
      var lease =
          new Lease(
              api.get(
                  api.url(
                      "apis/coordination.k8s.io/v1/namespaces",
                      ManagerFlags.SYSTEM_NAMESPACE,
                      "leases",
                      NAME)));
      Instant renewed = lease.json().at("spec", "renewTime").instant().orElse(Instant.EPOCH);
      return lease.holder().isEmpty() || renewed.plus(LAPSED_AFTER).isBefore(api.serverTime())
          ? LeaseState.LAPSED
          : LeaseState.HELD;
    } catch (IOException e) {
      return e instanceof JsonApi.Refusal refusal && refusal.code() == 404
          ? LeaseState.ABSENT
          : LeaseState.UNREADABLE;
    }
  }
}
