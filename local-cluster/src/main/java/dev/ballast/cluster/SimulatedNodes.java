package dev.ballast.cluster;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Stands in for a scheduler and three kubelets. The Node objects are real. Pods are bound in turn
 * to the nodes that their selector, required affinity and tolerations allow, and get an IPv4 and an
 * IPv6 address. A deleted pod goes at once, so {@code kubectl drain} works.
 *
 * <p>A pod becomes ready at once, unless its first container's image begins with one of these:
 *
 * <ul>
 *   <li>{@code slow}: ready after a second
 *   <li>{@code broken}: runs, and is never ready
 *   <li>{@code crashing}: {@code CrashLoopBackOff}
 *   <li>{@code missing}: {@code ImagePullBackOff}
 *   <li>{@code rejected}: fails at once, with {@code SysctlForbidden}
 *   <li>{@code unschedulable}: gets no node
 *   <li>{@code lingering}: ready, and takes its whole grace period to go
 *   <li>{@code ignored}: left alone
 * </ul>
 *
 * <p>The command {@code true} succeeds, and {@code false} fails. A pod's status is set once, so a
 * test may change it afterwards. Pods that name some other node are left alone.
 */
public final class SimulatedNodes implements AutoCloseable {
  private static final int COUNT = 3;
  private static final String POOL_LABEL = "ballast.dev/simulated-pool";
  private static final Duration RETRY = Duration.ofMillis(200);

  private final JsonApi api;
  private final String pool;
  private final List<String> names = new CopyOnWriteArrayList<>();
  private final Heartbeats heartbeats;
  private final String nodesPath;
  private final Mirror nodes;
  private final List<Mirror> pods = new CopyOnWriteArrayList<>();
  private final Set<String> launched = ConcurrentHashMap.newKeySet();
  private final Set<String> finished = ConcurrentHashMap.newKeySet();
  private final AtomicInteger turn = new AtomicInteger();
  private final AtomicInteger hosts = new AtomicInteger();
  private final Semaphore requests = new Semaphore(8, true);
  private volatile Duration age = Duration.ZERO;
  private volatile Duration startUp = Duration.ZERO;
  private volatile boolean closed;

  /** Registers the nodes {@code pool-1} to {@code pool-3}. They run no pod until told where. */
  public SimulatedNodes(LocalCluster cluster, String pool) {
    api = cluster.api();
    this.pool = pool;
    heartbeats = new Heartbeats(api, names);
    while (names.size() < COUNT) {
      register(Map.of());
    }
    nodesPath = "/api/v1/nodes?labelSelector=" + POOL_LABEL + "%3D" + pool;
    nodes = api.mirror(nodesPath, (_, _) -> {});
  }

  /** Registers one more node, with these labels too, and returns its name. */
  public String add(Map<String, String> labels) {
    String name = register(labels);
    nodes.catchUp();
    return name;
  }

  /** Sends a node a merge patch, such as a label or a taint. Every later binding heeds it. */
  public void patch(String node, Object patch) {
    api.patch("/api/v1/nodes/" + node, patch);
    nodes.catchUp();
  }

  /** The kubelets' heartbeats, to start, stop and resume. */
  public Heartbeats heartbeats() {
    return heartbeats;
  }

  private synchronized String register(Map<String, String> moreLabels) {
    String name = pool + "-" + (names.size() + 1);
    var labels = new HashMap<>(moreLabels);
    labels.putIfAbsent("kubernetes.io/os", "linux");
    labels.putAll(Map.of(POOL_LABEL, pool, "kubernetes.io/hostname", name));
    var status = Map.of("conditions", Heartbeats.healthy(), "allocatable", Map.of("cpu", "4"));
    // First, because a controller may answer the new Node with a pod at once.
    names.add(name);
    api.create(
        "/api/v1/nodes",
        Map.of("metadata", Map.of("name", name, "labels", labels), "status", status));
    return name;
  }

  /** Runs the pods of this namespace, those that exist and those to come. */
  public void serve(String namespace) {
    pods.add(api.mirror("/api/v1/namespaces/" + namespace + "/pods", this::changed));
  }

  /** Runs the pods of every namespace. */
  public void serveAll() {
    pods.add(api.mirror("/api/v1/pods", this::changed));
  }

  /**
   * Makes pods that start from now on look this old, as if past the autoscaler's start-up grace.
   */
  public void backdate(Duration age) {
    this.age = age;
  }

  /** Makes pods that start from now on take this long before they report. */
  public void delayStart(Duration startUp) {
    this.startUp = startUp;
  }

  /** The names of the Node objects. */
  public List<String> names() {
    return List.copyOf(names);
  }

  /** Whether they have done all that they will for the pods of a namespace, as things stand. */
  public boolean isIdle(String namespace) {
    return api.get("/api/v1/namespaces/" + namespace + "/pods").list("items").stream()
        .noneMatch(this::needsWork);
  }

  private boolean needsWork(Document pod) {
    String node = pod.text("spec", "nodeName");
    boolean served = names.contains(node) && !heartbeats.isSilent(node);
    if (pod.isTerminating()) {
      return served
          && Fate.of(pod) != Fate.LINGERING
          && pod.number("metadata", "deletionGracePeriodSeconds") > 0;
    }
    if (!isWaiting(pod)) {
      return false;
    }
    if (!node.isEmpty() && Fate.of(pod) != Fate.UNSCHEDULABLE) {
      return served && !pod.has("status", "containerStatuses");
    }
    return !pod.has("status", "conditions")
        || (Fate.of(pod) != Fate.UNSCHEDULABLE
            && nodes.objects().stream().anyMatch(it -> new NodeFit(pod, it).holds()));
  }

  private void changed(Document pod, boolean gone) {
    String node = pod.text("spec", "nodeName");
    if (gone) {
      launched.remove(pod.uid());
      finished.remove(pod.uid());
    } else if (!node.isEmpty() && !names.contains(node)) {
      launched.add(pod.uid());
    } else if (pod.isTerminating()) {
      if (!node.isEmpty() && finished.add(pod.uid())) {
        inBackground(() -> finish(pod));
      }
    } else if (isWaiting(pod) && launched.add(pod.uid())) {
      inBackground(() -> launch(pod));
    }
  }

  private static boolean isWaiting(Document pod) {
    return pod.text("status", "phase").equals("Pending")
        && pod.list("spec", "schedulingGates").isEmpty()
        && Fate.of(pod) != Fate.IGNORED;
  }

  private void launch(Document pod) {
    Fate fate = Fate.of(pod);
    String node = pod.text("spec", "nodeName");
    if (fate != Fate.UNSCHEDULABLE && node.isEmpty()) {
      node = bind(pod);
      if (node.isEmpty()) {
        return;
      }
    }
    awaitKubelet(node);
    Waiting.pause(fate == Fate.SLOW ? startUp.plusSeconds(1) : startUp);
    report(pod, fate);
  }

  /** Returns the node, or nothing if the pod went before one could take it. */
  private String bind(Document pod) {
    Optional<String> node = nextNode(pod);
    if (node.isEmpty()) {
      // The pod may be the answer to a change in a node that the mirror has yet to show.
      Waiting.pause(RETRY);
      node = nextNode(pod);
    }
    if (node.isEmpty()) {
      report(pod, Fate.UNSCHEDULABLE);
    }
    for (; node.isEmpty(); node = nextNode(pod)) {
      if (closed || !launched.contains(pod.uid())) {
        return "";
      }
      Waiting.pause(RETRY);
    }
    var binding =
        Map.of(
            "metadata", Map.of("name", pod.name(), "uid", pod.uid()),
            "target", Map.of("name", node.get()));
    persist(() -> api.create(pathOf(pod) + "/binding", binding));
    return node.get();
  }

  private Optional<String> nextNode(Document pod) {
    List<String> open =
        nodes.objects().stream()
            .filter(node -> new NodeFit(pod, node).holds())
            .map(Document::name)
            .sorted()
            .toList();
    return open.isEmpty()
        ? Optional.empty()
        : Optional.of(open.get(Math.floorMod(turn.getAndIncrement(), open.size())));
  }

  private void awaitKubelet(String node) {
    while (!closed && heartbeats.isSilent(node)) {
      Waiting.pause(RETRY);
    }
  }

  private void report(Document pod, Fate fate) {
    var status = fate.status(pod, Instant.now().minus(age), hosts.incrementAndGet());
    var patch = Map.of("metadata", Map.of("uid", pod.uid()), "status", status);
    persist(() -> api.patch(pathOf(pod) + "/status", patch));
  }

  private void finish(Document pod) {
    awaitKubelet(pod.text("spec", "nodeName"));
    if (Fate.of(pod) == Fate.LINGERING) {
      Waiting.pause(Duration.ofSeconds(pod.number("metadata", "deletionGracePeriodSeconds")));
    }
    var now = Map.of("gracePeriodSeconds", 0, "preconditions", Map.of("uid", pod.uid()));
    persist(() -> api.delete(pathOf(pod), now));
  }

  /** Repeats a request until it is answered. A refusal means that the pod has moved on. */
  private void persist(Runnable request) {
    while (!closed) {
      requests.acquireUninterruptibly();
      try {
        request.run();
        return;
      } catch (ClusterException e) {
        if (!e.isTransient()) {
          return;
        }
      } finally {
        requests.release();
      }
      Waiting.pause(RETRY);
    }
  }

  private static void inBackground(Runnable work) {
    Thread.ofVirtual().name("simulated-node").start(work);
  }

  private static String pathOf(Document pod) {
    return "/api/v1/namespaces/" + pod.namespace() + "/pods/" + pod.name();
  }

  /** Stops running pods, and removes the Node objects if the cluster is still there. */
  @Override
  public void close() {
    closed = true;
    pods.forEach(Mirror::close);
    nodes.close();
    try {
      heartbeats.close();
      api.delete(nodesPath);
    } catch (ClusterException e) {
      if (!e.isTransient()) {
        throw e;
      }
    }
  }
}
