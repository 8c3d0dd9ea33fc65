package dev.ballast.api.triage;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The pods, events, claims, classes and nodes that a diagnosis looks up. Each is read when first
 * needed.
 */
final class Surroundings {
  private static final Kind<Metadata> CLASSES = Kind.metadataOnly(Kinds.STORAGE_CLASS.type());

  private final Evidence evidence;
  private final Map<String, Map<String, List<PodFacts>>> podsByOwner = new HashMap<>();
  private final Map<String, Map<String, List<Warning>>> warningsByName = new HashMap<>();
  private final Map<String, Map<String, List<PersistentVolumeClaim>>> claimsByName =
      new HashMap<>();
  private final Map<String, Map<String, List<NodeFacts>>> nodesByName = new HashMap<>();
  private final Map<String, Map<String, List<PodFacts>>> podsByNode = new HashMap<>();

  Surroundings(Evidence evidence) {
    this.evidence = evidence;
  }

  List<PodFacts> podsOf(Metadata owner) {
    return find(
        podsByOwner,
        PodFacts.KIND,
        owner.namespace(),
        pod -> pod.metadata().controller().map(Owner::uid).orElse(""),
        owner.uid());
  }

  List<PodFacts> podsOn(String node) {
    return find(podsByNode, PodFacts.KIND, "", PodFacts::node, node);
  }

  /** The object's Warnings, newest first. */
  List<Warning> warningsAbout(Metadata object) {
    return find(warningsByName, Warning.KIND, object.namespace(), Warning::subject, object.name())
        .stream()
        .filter(it -> it.isAbout(object))
        .sorted(Comparator.comparing(Warning::time).reversed())
        .toList();
  }

  Optional<PersistentVolumeClaim> claim(Key key) {
    return find(
            claimsByName,
            Kinds.CLAIM,
            key.namespace(),
            it -> it.getMetadata().getName(),
            key.name())
        .stream()
        .findFirst();
  }

  Optional<NodeFacts> node(String name) {
    return find(nodesByName, NodeFacts.KIND, "", it -> it.metadata().name(), name).stream()
        .findFirst();
  }

  /** Whether the class is known not to exist. */
  boolean lacksClass(String name) {
    return evidence.list(CLASSES, "").stream().noneMatch(it -> it.name().equals(name))
        && mayRead(CLASSES);
  }

  /** Whether no list of {@code kind} has been forbidden so far. */
  boolean mayRead(Kind<?> kind) {
    return !evidence.withheld(kind.type());
  }

  private <T> List<T> find(
      Map<String, Map<String, List<T>>> byNamespace,
      Kind<T> kind,
      String namespace,
      Function<T, String> filing,
      String value) {
    return byNamespace
        .computeIfAbsent(
            namespace,
            _ -> evidence.list(kind, namespace).stream().collect(Collectors.groupingBy(filing)))
        .getOrDefault(value, List.of());
  }
}
