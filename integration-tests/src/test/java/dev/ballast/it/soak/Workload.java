package dev.ballast.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.cluster.ClusterException;
import dev.ballast.cluster.Document;
import dev.ballast.cluster.JsonApi;
import dev.ballast.cluster.PodLedger;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.util.List;
import java.util.Map;

/**
 * A workload as its user changes it, and the bounds that its pods must keep.
 *
 * <p>A controller may still be acting on any spec since the workload last settled, so the bounds
 * are the widest of those specs'. A pod that the user removes lowers the floor by one.
 */
final class Workload {
  /** How far a rollout may stray from the replicas. A Recreate has no floor and never overlaps. */
  record Bounds(int surge, int unavailable, boolean recreate) {
    static final Bounds EXACT = new Bounds(0, 0, false);
    static final Bounds RECREATE = new Bounds(0, 0, true);
  }

  final String name;
  private final TestCluster cluster;
  private final Kind<Json> kind;
  private final Bounds bounds;
  private final PodLedger pods;
  private int replicas;
  private String image;
  private boolean paused;
  private int smallest;
  private int largest;
  private int removedByUser;
  private int createsInFlight;
  private boolean starting = true;
  private boolean restored;
  private int inheritedFloor = Integer.MAX_VALUE;
  private int inheritedCeiling;

  Workload(TestCluster cluster, Manifest manifest, Bounds bounds) {
    this.cluster = cluster;
    this.bounds = bounds;
    Json json = manifest.json();
    kind = Kind.json(manifest.type());
    name = json.at("metadata", "name").text();
    image = imageOf(json.at("spec"));
    replicas = json.at("spec", "replicas").integer(0);
    smallest = replicas;
    largest = replicas;
    pods = new PodLedger(cluster.local().api(), cluster.namespace(), "app=" + name);
    cluster.afterwards(pods::close);
    cluster.create(manifest);
  }

  void scale(int size) {
    replicas = size;
    smallest = Math.min(smallest, size);
    largest = Math.max(largest, size);
    cluster.set(kind, name, "spec.replicas", size);
  }

  void setImage(String next) {
    image = next;
    cluster.setImage(kind, name, next);
  }

  void togglePause() {
    paused = !paused;
    cluster.set(kind, name, "spec.paused", paused);
  }

  void deletePod(int choice) {
    List<String> paths = podPaths();
    if (!paths.isEmpty()) {
      removedByUser++;
      api().delete(paths.get(choice % paths.size()));
    }
  }

  /** Asks to evict every pod. The floor stays, because only the budget may refuse. */
  void evictAll() {
    for (String path : podPaths()) {
      var pod = Map.of("name", path.substring(path.lastIndexOf('/') + 1));
      try {
        api()
            .create(
                path + "/eviction",
                Map.of("apiVersion", "policy/v1", "kind", "Eviction", "metadata", pod));
      } catch (ClusterException e) {
        assertThat(e.code()).as(e.getMessage()).isIn(404, 429);
      }
    }
  }

  /** Leaves it with a spec that can be met. */
  void repair() {
    if (paused) {
      togglePause();
    }
    if (!image.startsWith("app") && !image.startsWith("slow")) {
      setImage("app:after-" + image.replace(':', '-'));
    }
  }

  /** The documented exception: a create whose manager died may add a pod for a moment. */
  void allowFor(int creates) {
    createsInFlight += creates;
  }

  /**
   * Takes the spec that a restore has brought back. No bound holds until it has settled, as the
   * pods that the controller knew are not those that there are.
   */
  void restored() {
    Json spec = cluster.get(kind, name).at("spec");
    image = imageOf(spec);
    replicas = spec.at("replicas").integer(0);
    paused = spec.at("paused").isTrue();
    restored = true;
  }

  /** The stock manager sizes ReplicaSets by statuses that may be late, so it keeps no bound. */
  void handToStock() {
    if (kind.type().equals(Kinds.DEPLOYMENT.type())) {
      inheritedFloor = 0;
      inheritedCeiling = Integer.MAX_VALUE;
    }
  }

  /** Ballast must carry out the sizes that it finds, and may stray no further than they do. */
  void takeBack(Statuses left) {
    if (kind.type().equals(Kinds.DEPLOYMENT.type())) {
      inheritedFloor = left.readyAndWanted(name);
      inheritedCeiling = left.aliveOrWanted(name);
      pods.reset();
    }
  }

  private static String imageOf(Json spec) {
    return spec.at("template", "spec", "containers").list().getFirst().at("image").text();
  }

  void checkBounds() {
    if (restored) {
      return;
    }
    assertThat(pods.mostAlive())
        .as("the most pods of %s at once", this)
        .isLessThanOrEqualTo(
            Math.max(largest + bounds.surge() + createsInFlight, inheritedCeiling));
    if (bounds.recreate()) {
      assertThat(pods.mostImages())
          .as("versions of %s at once", this)
          .isLessThanOrEqualTo(createsInFlight > 0 ? 2 : 1);
    } else if (!starting) {
      assertThat(pods.leastReady())
          .as("the fewest ready pods of %s", this)
          .isGreaterThanOrEqualTo(
              Math.min(smallest - bounds.unavailable(), inheritedFloor) - removedByUser);
    }
  }

  void checkPods() {
    assertThat(pods.census(image))
        .as("the pods of %s, on %s", this, image)
        .isEqualTo(new PodLedger.Census(replicas, 0, 0));
  }

  /** Once its pods are as its spec says, the earlier specs excuse nothing more. */
  void tightenBounds() {
    smallest = replicas;
    largest = replicas;
    removedByUser = 0;
    createsInFlight = 0;
    starting = false;
    restored = false;
    inheritedFloor = Integer.MAX_VALUE;
    inheritedCeiling = 0;
    pods.reset();
  }

  /** After a gap in the ledger's own watch, its extremes are artefacts of the new list's order. */
  void skipGap() {
    pods.reset();
  }

  private List<String> podPaths() {
    String path = "/api/v1/namespaces/" + cluster.namespace() + "/pods";
    return api().get(path + "?labelSelector=app%3D" + name).list("items").stream()
        .filter(pod -> !pod.isTerminating())
        .map(Document::name)
        .map(pod -> path + "/" + pod)
        .toList();
  }

  private JsonApi api() {
    return cluster.local().api();
  }

  @Override
  public String toString() {
    return "%s %s (%d to %d replicas, %s)"
        .formatted(kind.type().kind(), name, smallest, largest, bounds);
  }
}
