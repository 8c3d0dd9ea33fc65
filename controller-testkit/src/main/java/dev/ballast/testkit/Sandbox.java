package dev.ballast.testkit;

import dev.ballast.cluster.PodLedger;
import dev.ballast.cluster.SimulatedNodes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** One test's share of the cluster. Closing it undoes everything, newest first. */
final class Sandbox implements AutoCloseable {
  final SharedCluster cluster;
  final String name = "test-" + UUID.randomUUID().toString().substring(0, 8);
  final List<String> namespaces = new CopyOnWriteArrayList<>();
  final Map<String, PodLedger> ledgers = new ConcurrentHashMap<>();
  final SimulatedNodes nodes;
  final Network network;
  final TestClock clock = new TestClock();
  final Footprint footprint = new Footprint(name, namespaces);
  private final Deque<Runnable> undo = new ArrayDeque<>();

  Sandbox(SharedCluster cluster) {
    this.cluster = cluster;
    // Last of all, when nothing is left that could refill them.
    afterwards(() -> namespaces.forEach(cluster::sweep));
    nodes = new SimulatedNodes(cluster.local, name);
    afterwards(nodes::close);
    network = new Network(cluster.local);
    afterwards(network::close);
  }

  synchronized String newNamespace() {
    String namespace = namespaces.isEmpty() ? name : name + "-" + (namespaces.size() + 1);
    cluster.local.createNamespace(namespace);
    namespaces.add(namespace);
    nodes.serve(namespace);
    var ledger = new PodLedger(cluster.local.api(), namespace, "");
    ledgers.put(namespace, ledger);
    afterwards(ledger::close);
    return namespace;
  }

  synchronized void afterwards(Runnable step) {
    undo.push(step);
  }

  @Override
  public synchronized void close() {
    if (!undo.isEmpty()) {
      try {
        undo.pop().run();
      } finally {
        close();
      }
    }
  }
}
