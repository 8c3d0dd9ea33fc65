package dev.ballast.policy.quota;

import dev.ballast.api.client.Catalog;
import dev.ballast.api.object.Described;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * How one key of a quota is counted.
 *
 * @param kind the objects to look at
 * @param amount which of their {@link Charge}'s amounts to add up; empty to count the objects
 */
record Evaluator(Kind<? extends Described> kind, String amount) {
  private static final String COUNT = "count/";
  private static final Set<String> VERBS = Set.of("create", "list", "watch", "delete");
  private static final Set<String> EVENTS = Set.of("count/events", "count/events.events.k8s.io");
  private static final Pattern BARE_REQUEST =
      Pattern.compile("cpu|memory|ephemeral-storage|hugepages-.*");
  private static final Pattern OF_PODS =
      Pattern.compile(
          "pods|(requests|limits)\\.(cpu|memory|ephemeral-storage)|requests\\.hugepages-.*|requests\\.(?!.*kubernetes\\.io/).*/.*");

  /** The kinds whose objects are also counted under their bare plural. */
  private static final List<Kind<? extends Described>> PLURALS =
      List.of(
          Charges.SERVICES,
          Charges.VOLUME_CLAIMS,
          Kind.metadataOnly(Kinds.CONFIG_MAP.type()),
          Kind.metadataOnly(Kinds.SECRET.type()),
          Kind.metadataOnly(Kinds.REPLICATION_CONTROLLER.type()),
          Kind.metadataOnly(QuotaStatus.KIND.type()));

  /** Whether only discovery can say what the key counts. */
  static boolean needsCatalog(String key) {
    return key.startsWith(COUNT) && !EVENTS.contains(key) && builtIn(key).isEmpty();
  }

  static Optional<Evaluator> builtIn(String key) {
    for (Kind<? extends Described> kind : PLURALS) {
      if (key.equals(kind.type().plural()) || key.equals(COUNT + kind.type().plural())) {
        return Optional.of(new Evaluator(kind, ""));
      }
    }
    return Optional.ofNullable(
        switch (key) {
          case "count/pods" -> new Evaluator(PodCharges.KIND, "");
          case "services.loadbalancers", "services.nodeports" ->
              new Evaluator(Charges.SERVICES, key);
          case String _ when isOfVolumeClaims(key) -> new Evaluator(Charges.VOLUME_CLAIMS, key);
          case String _ when key.endsWith(Charges.OF_DEVICE_CLASS) ->
              new Evaluator(Charges.DEVICE_CLAIMS, key);
          case String _ when BARE_REQUEST.matcher(key).matches() ->
              new Evaluator(PodCharges.KIND, "requests." + key);
          case String _ when OF_PODS.matcher(key).matches() -> new Evaluator(PodCharges.KIND, key);
          default -> null;
        });
  }

  private static boolean isOfVolumeClaims(String key) {
    return key.equals("requests.storage")
        || key.endsWith(Charges.OF_STORAGE_CLASS + "requests.storage")
        || key.endsWith(Charges.OF_STORAGE_CLASS + "persistentvolumeclaims");
  }

  /** For a key that {@link #needsCatalog}: its resource, in the preferred version. */
  static Optional<Evaluator> discovered(String key, Catalog catalog) {
    String resource = key.substring(COUNT.length());
    return catalog.resources().stream()
        .filter(it -> it.type().namespaced() && resource.startsWith(it.type().plural()))
        .filter(it -> it.type().toString().equals(resource) && it.verbs().containsAll(VERBS))
        .findFirst()
        .map(it -> new Evaluator(Kind.metadataOnly(it.type()), ""));
  }

  /** The usage of these objects, all of which the quota's scopes select. */
  Amount total(List<Charge> charges, Instant now) {
    return amount.isEmpty()
        ? Amount.of(charges.size())
        : charges.stream()
            .map(charge -> charge.amount(amount, now))
            .reduce(Amount.ZERO, Amount::plus);
  }
}
