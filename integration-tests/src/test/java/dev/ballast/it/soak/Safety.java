package dev.ballast.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.FormatMethod;
import dev.ballast.cluster.Document;
import dev.ballast.cluster.JsonApi;
import dev.ballast.cluster.Mirror;
import dev.ballast.testkit.TestCluster;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What must hold at every change to a pod, a node, an attachment or a claim. It follows them by
 * watches that bypass the test's network.
 */
final class Safety {
  /** A kubelet that is silenced may have a last request on its way. */
  private static final Duration LAST_REQUEST = Duration.ofSeconds(2);

  private final String namespace;
  private final int daemonsPerNode;
  private final List<Mirror> mirrors = new ArrayList<>();
  private final List<String> violations = new ArrayList<>();
  private final Holders daemons = new Holders();
  private final Holders indexes = new Holders();
  private final Holders ranges = new Holders();
  private final Holders disks = new Holders();
  private final Map<String, String> volumesOfClaims = new HashMap<>();
  private final Map<String, Instant> lostSince = new HashMap<>();
  private final Set<String> everLost = new HashSet<>();
  private int createsInFlight;
  private boolean restoring;

  /** The objects that hold each of some things. */
  private static final class Holders {
    private final Map<String, Map<String, String>> byThing = new HashMap<>();

    /** Returns the names of the holders of {@code thing}. */
    Collection<String> note(String thing, Document object, boolean holds) {
      Map<String, String> names = byThing.computeIfAbsent(thing, _ -> new HashMap<>());
      names.compute(object.uid(), (_, _) -> holds ? object.name() : null);
      return names.values();
    }
  }

  Safety(TestCluster cluster, int daemonSurge) {
    namespace = cluster.namespace();
    daemonsPerNode = 1 + daemonSurge;
    JsonApi api = cluster.local().api();
    mirrors.add(api.mirror("/api/v1/namespaces/" + namespace + "/pods", this::pod));
    mirrors.add(
        api.mirror("/api/v1/namespaces/" + namespace + "/persistentvolumeclaims", this::claim));
    mirrors.add(api.mirror("/api/v1/nodes", this::node));
    mirrors.add(api.mirror(Disks.ATTACHMENTS, this::attachment));
    mirrors.forEach(mirror -> cluster.afterwards(mirror::close));
  }

  private synchronized void pod(Document pod, boolean gone) {
    String node = pod.text("spec", "nodeName");
    boolean evicted =
        pod.list("status", "conditions").stream()
            .anyMatch(it -> it.text("reason").equals("DeletionByTaintManager"));
    require(
        !evicted || everLost.contains(node),
        "%s was evicted from the live node %s",
        pod.name(),
        node);
    switch (pod.text("metadata", "labels", "app")) {
      case Estate.DATABASE -> {
        // Its name is then free, though it may still run: that is how an ordinal gets two pods.
        boolean cutOff =
            lostSince.containsKey(node)
                && lostSince.get(node).plus(LAST_REQUEST).isBefore(Instant.now());
        require(
            !(gone && cutOff), "%s was removed though its kubelet never stopped it", pod.name());
      }
      case Estate.AGENT -> {
        var all = daemons.note(nodeMeantFor(pod), pod, !gone && !pod.isTerminating());
        require(
            all.size() <= daemonsPerNode + Math.min(createsInFlight, 1),
            "%s has the daemons %s",
            nodeMeantFor(pod),
            all);
      }
      case Estate.WORK -> {
        String index =
            pod.text("metadata", "labels", "job-name")
                + "/"
                + pod.text("metadata", "labels", "batch.kubernetes.io/job-completion-index");
        // Nothing makes these pods fail, so one that has gone still counts.
        var all = indexes.note(index, pod, !(gone && restoring));
        require(all.size() <= 1 + Math.min(createsInFlight, 1), "index %s ran as %s", index, all);
      }
      default -> {}
    }
  }

  private static String nodeMeantFor(Document daemon) {
    Document term =
        daemon
            .list(
                "spec",
                "affinity",
                "nodeAffinity",
                "requiredDuringSchedulingIgnoredDuringExecution",
                "nodeSelectorTerms")
            .getFirst();
    return term.list("matchFields").getFirst().list("values").getFirst().text();
  }

  private synchronized void claim(Document claim, boolean gone) {
    String volume = claim.text("spec", "volumeName");
    if (gone && restoring) {
      volumesOfClaims.remove(claim.name());
      return;
    }
    require(
        !gone && !claim.isTerminating() && !claim.text("status", "phase").equals("Lost"),
        "the claim %s was lost",
        claim.name());
    if (!volume.isEmpty()) {
      String first = volumesOfClaims.computeIfAbsent(claim.name(), _ -> volume);
      require(
          first.equals(volume), "the claim %s moved from %s to %s", claim.name(), first, volume);
      require(
          Collections.frequency(volumesOfClaims.values(), volume) <= 1,
          "%s has two claims",
          volume);
    }
  }

  private synchronized void node(Document node, boolean gone) {
    String range = node.text("spec", "podCIDR");
    var all = ranges.note(range, node, !gone && !range.isEmpty());
    require(all.size() <= 1, "%s was given to %s", range, all);
  }

  private synchronized void attachment(Document attachment, boolean gone) {
    String volume = attachment.text("spec", "source", "persistentVolumeName");
    var all = disks.note(volume, attachment, !gone && volume.startsWith(namespace));
    require(all.size() <= 1, "%s is on two nodes, by %s", volume, all);
  }

  @FormatMethod
  private void require(boolean holds, String otherwise, Object... details) {
    if (!holds) {
      violations.add(LocalTime.now(ZoneOffset.UTC) + " " + String.format(otherwise, details));
    }
  }

  synchronized void lost(String node) {
    lostSince.put(node, Instant.now());
    everLost.add(node);
  }

  synchronized void found(String node) {
    lostSince.remove(node);
  }

  /** The documented exception: a create whose manager died may add a pod. */
  synchronized void allowFor(int creates) {
    createsInFlight += creates;
  }

  /** What a restore takes away, nobody has deleted. */
  void across(Runnable restore) {
    setRestoring(true);
    restore.run();
    mirrors.forEach(Mirror::catchUp);
    setRestoring(false);
  }

  private synchronized void setRestoring(boolean now) {
    restoring = now;
  }

  synchronized void check() {
    assertThat(violations).withFailMessage(() -> String.join("\n", violations)).isEmpty();
  }
}
