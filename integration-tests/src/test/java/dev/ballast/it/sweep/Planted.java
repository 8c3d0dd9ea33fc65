package dev.ballast.it.sweep;

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.Term;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Patch;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.Pod;
import dev.ballast.api.object.Selector;
import io.kubernetes.client.proto.V1;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Small controllers that fill an order, which is a ConfigMap. Each has one bug, or is its corrected
 * twin.
 */
final class Planted {
  static final Kind<V1.ConfigMap> ORDERS =
      Kinds.CONFIG_MAP.labelled(Selector.of(Map.of("order", "true")));

  private Planted() {}

  /** The bug notes that the order is filled before it fills it, and then trusts its memory. */
  static ControllerModule notingFirst(boolean corrected) {
    return module(term -> {
      Set<Key> begun = ConcurrentHashMap.newKeySet();
      return order -> {
        if (!order.containsData("state")) {
          begun.add(keyOf(order));
          note(term, order, Map.of("state", "filled"));
        }
        if (corrected || begun.contains(keyOf(order))) {
          ensurePod(term, order, "ignored");
        }
        return Result.done();
      };
    });
  }

  /** The bug takes an error to mean that nothing was stored, and tries under another name. */
  static ControllerModule retryingBlindly(boolean corrected) {
    return module(term ->
        order -> {
          if (term.reader().list(Kinds.POD, keyOf(order).namespace()).isEmpty()) {
            try {
              createPod(term, order, "work", "ignored");
            } catch (ApiException _) {
              createPod(term, order, corrected ? "work" : "work-again", "ignored");
            }
          }
          return Result.done();
        });
  }

  /** The bug gives up on a pod because its cache does not show it ready at the deadline. */
  static ControllerModule trustingItsCache(boolean corrected) {
    return module(term -> {
      Instant deadline = term.clock().instant().plusSeconds(45);
      return order -> {
        Pod pod = ensurePod(term, order, "app:1");
        if (order.containsData("state")) {
          return Result.done();
        }
        if (!pod.ready() && term.clock().instant().isBefore(deadline)) {
          return Result.againAt(deadline);
        }
        boolean ready =
            pod.ready()
                || (corrected
                    && term.reader().get(Kinds.POD, pod.metadata().key()).orElseThrow().ready());
        note(term, order, Map.of("state", ready ? "filled" : "failed"));
        return Result.done();
      };
    });
  }

  private static ControllerModule module(Function<Term, Reconciler<V1.ConfigMap>> wiring) {
    return () ->
        List.of(
            Controller.of("planted", ORDERS)
                .owns(Kinds.POD)
                .may(ORDERS, "patch")
                .may(Kinds.POD, "create", "get", "list")
                .runs(wiring));
  }

  private static Pod ensurePod(Term term, V1.ConfigMap order, String image) {
    Cache<Pod> pods = term.caches().of(Kinds.POD);
    var key = new Key(keyOf(order).namespace(), "work");
    if (pods.get(key).isEmpty()) {
      createPod(term, order, key.name(), image);
    }
    return pods.get(key).orElseThrow();
  }

  private static void createPod(Term term, V1.ConfigMap order, String name, String image) {
    var pod = V1.Pod.newBuilder();
    pod.getMetadataBuilder()
        .setNamespace(keyOf(order).namespace())
        .setName(name)
        .addOwnerReferences(Owner.controller(ORDERS.type(), ORDERS.metadata(order)).toModel());
    pod.getSpecBuilder().addContainersBuilder().setName("app").setImage(image);
    term.writer().create(Kinds.WHOLE_POD, pod.build());
  }

  private static void note(Term term, V1.ConfigMap order, Map<String, String> data) {
    term.writer().patch(ORDERS, keyOf(order), Patch.merge(Map.of("data", data)));
  }

  private static Key keyOf(V1.ConfigMap order) {
    return ORDERS.metadata(order).key();
  }
}
