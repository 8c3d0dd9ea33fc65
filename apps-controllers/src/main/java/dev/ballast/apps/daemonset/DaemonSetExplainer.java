package dev.ballast.apps.daemonset;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.command.Explanation.Line;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Selector;
import dev.ballast.api.triage.Finding;
import dev.ballast.api.triage.Triage;
import dev.ballast.api.workload.PodReport;
import dev.ballast.support.Revision;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1Apps.DaemonSet;
import io.kubernetes.client.proto.V1Apps.DaemonSetStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Answers {@code ballast explain} for a DaemonSet, from the ledger that the controller would keep.
 */
public final class DaemonSetExplainer implements Explainer {
  @Override
  public ResourceType type() {
    return Kinds.DAEMON_SET.type();
  }

  @Override
  public List<String> shortNames() {
    return List.of("ds");
  }

  @Override
  public Explanation explain(Evidence evidence, Key key, Instant now) {
    DaemonSet object = evidence.require(Kinds.DAEMON_SET, key);
    DaemonSpec set = DaemonSpec.of(object, hashes(evidence, object));
    List<DaemonNode> nodes = evidence.list(DaemonNode.KIND, "");
    List<DaemonPod> pods = evidence.list(DaemonPod.KIND.labelled(set.selector()), key.namespace());
    boolean seesNodes = !evidence.withheld(Kinds.NODE.type());
    if (!seesNodes) {
      nodes =
          pods.stream().map(DaemonPod::node).distinct().map(name -> assumed(name, set)).toList();
    }
    var ledger = new NodeLedger(set);
    ledger.putAll(nodes, pods, _ -> Instant.EPOCH, now);
    DaemonSetStatus status =
        seesNodes && !evidence.withheld(Kinds.POD.type())
            ? DaemonStatus.of(object, ledger.counts(), 0)
            : object.getStatus();
    Map<String, DaemonNode> byName =
        nodes.stream().collect(Collectors.toMap(it -> it.metadata().name(), it -> it));
    Function<String, Optional<DaemonNode>> node = name -> Optional.ofNullable(byName.get(name));
    int desired = status.getDesiredNumberScheduled();
    Optional<PodReport> report =
        PodReport.read(
            evidence, set.metadata(), set.selector(), desired, set.minReadySeconds(), now);

    List<String> advice = new ArrayList<>();
    String state =
        report.isEmpty() ? "Its pods cannot be read" : state(object, status, ledger, node, advice);
    if (advice.isEmpty() && report.filter(PodReport::isRestarting).isPresent()) {
      state = "Restarting";
    }
    report.ifPresent(it -> advice.addAll(it.advice()));
    List<Line> details = new ArrayList<>();
    details.add(
        Line.of(
            "%d of %d nodes have the newest template"
                .formatted(status.getUpdatedNumberScheduled(), desired)));
    if (seesNodes && nodes.size() > desired) {
      details.add(
          Line.of(
              "%d of %d nodes are ruled out by its node selector, its affinity or their taints"
                  .formatted(nodes.size() - desired, nodes.size())));
    }
    if (status.getNumberMisscheduled() > 0) {
      details.add(
          Line.of(
              status.getNumberMisscheduled()
                  + " nodes keep a misscheduled pod, which will not be replaced"));
    }
    report
        .filter(it -> !it.lines().isEmpty())
        .ifPresent(it -> details.add(new Line("Pods", it.lines())));
    String causes =
        report.map(PodReport::causes).filter(it -> !it.isEmpty()).map(it -> ": " + it).orElse("");
    return new Explanation(
        "%s. %d/%d nodes have an available pod%s"
            .formatted(state, status.getNumberAvailable(), desired, causes),
        advice,
        details,
        set.template().getMetadata().getLabelsMap());
  }

  @Override
  public List<Finding> triage(Triage triage) {
    return triage.each(
        Kinds.DAEMON_SET,
        set -> {
          Metadata metadata = Metadata.of(set.getMetadata());
          DaemonSetStatus status = set.getStatus();
          boolean rolling = status.getUpdatedNumberScheduled() < status.getCurrentNumberScheduled();
          return triage
              .workload(
                  type(), metadata, status.getDesiredNumberScheduled(), status.getNumberAvailable())
              .observed(status.getObservedGeneration() >= metadata.generation())
              .changing(
                  () -> rolling ? Revision.latestChanges(triage.evidence(), metadata) : List.of())
              .findings();
        });
  }

  private static String state(
      DaemonSet object,
      DaemonSetStatus status,
      NodeLedger ledger,
      Function<String, Optional<DaemonNode>> nodes,
      List<String> advice) {
    Metadata metadata = ledger.set().metadata();
    if (metadata.isDeleting()) {
      return "It is being deleted, so replaces no pod";
    }
    if (object.getStatus().getObservedGeneration() < metadata.generation()) {
      advice.add("If that lasts, read its events, and check that a controller-manager runs");
      return "Its newest spec is not yet observed";
    }
    Comparator<String> downFirst =
        Comparator.comparing(name -> !nodes.apply(name).map(DaemonNode::down).orElse(true));
    List<String> holders = RollingUpdate.holders(ledger).stream().sorted(downFirst).toList();
    if (!holders.isEmpty()) {
      advice.add(
          "If the node is down, repair or delete it: kubectl describe node " + holders.getFirst());
      advice.add(
          "If the new template is at fault: kubectl rollout undo -n %s ds/%s"
              .formatted(metadata.namespace(), metadata.name()));
      return "The rollout waits for " + HeldRollout.describe(ledger, holders, nodes);
    }
    List<String> without =
        Stream.of(Stage.EMPTY, Stage.STARTING, Stage.OLD_UNREADY)
            .flatMap(it -> ledger.desired(it).stream())
            .sorted(downFirst)
            .toList();
    if (!without.isEmpty()) {
      return "No pod is available on " + HeldRollout.describe(ledger, without, nodes);
    }
    int desired = status.getDesiredNumberScheduled();
    if (desired == 0) {
      advice.add(
          "If it should run, compare its node selector, affinity and tolerations with the nodes");
      return "No node fits it";
    }
    if (status.getUpdatedNumberScheduled() == desired) {
      return status.getNumberAvailable() == desired ? "Healthy" : "Not all pods are available";
    }
    if (ledger.set().rolls()) {
      return "Rolling out";
    }
    advice.add("Delete the older pods, and they come back with the newest template");
    return "Some pods have an older template, which OnDelete leaves them";
  }

  /**
   * The hashes of the revisions that mean the template. Without any, generations tell pods apart.
   */
  private static List<String> hashes(Evidence evidence, DaemonSet set) {
    Metadata metadata = Metadata.of(set.getMetadata());
    Json template =
        evidence.require(Kind.json(Kinds.DAEMON_SET.type()), metadata.key()).at("spec", "template");
    Stream<String> matching =
        evidence
            .list(
                Revision.KIND.labelled(Selector.of(set.getSpec().getSelector())),
                metadata.namespace())
            .stream()
            .filter(it -> it.means(template))
            .map(DaemonSpec::hashOf);
    return Stream.concat(matching, Stream.of(Revision.hashOf(Revision.dataOf(template), 0)))
        .toList();
  }

  /** For a user who may not list nodes: one that has a pod is taken to be there, and to fit. */
  private static DaemonNode assumed(String name, DaemonSpec set) {
    var metadata =
        ObjectMeta.newBuilder()
            .setName(name)
            .putAllLabels(set.template().getSpec().getNodeSelectorMap());
    return new DaemonNode(Metadata.of(metadata.build()), List.of(), false);
  }
}
