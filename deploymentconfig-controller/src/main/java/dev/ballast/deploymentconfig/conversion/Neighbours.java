package dev.ballast.deploymentconfig.conversion;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kinds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What all the inputs hold that bears on the conversion of one object. */
final class Neighbours {
  private final Set<Path> patches = new HashSet<>();
  private final Map<String, List<Placed>> configs = new HashMap<>();
  private final Map<String, List<Placed>> deployments = new HashMap<>();
  private final List<Placed> selectingRevisions = new ArrayList<>();

  Neighbours(List<Source> sources) {
    sources.stream().flatMap(Source::patches).forEach(patches::add);
    for (Source source : sources) {
      for (Json document : source.documents()) {
        try {
          new Placed(source, Parameters.NONE, document).leaves().forEach(this::add);
        } catch (IllegalArgumentException _) {
          // A Template with malformed parameters is refused when its turn comes.
        }
      }
    }
  }

  boolean hasConfigs() {
    return !configs.isEmpty();
  }

  /** Whether a kustomization applies the object to another. */
  boolean isPatch(Placed object) {
    return patches.contains(object.source().location());
  }

  /** Whether the inputs hold the DeploymentConfig that {@code referrer} names. */
  boolean hasConfig(Placed referrer, String namespace, String name) {
    String where = namespace.isEmpty() ? referrer.namespace() : Placed.known(namespace);
    return named(configs, referrer, name).anyMatch(it -> it.mayBeIn(where));
  }

  /** Looks for what would clash with the Deployment, or lose its pods. */
  void check(Placed config, Conversion conversion, Findings findings) {
    named(deployments, config, config.name())
        .filter(it -> it.mayBeIn(config.namespace()))
        .forEach(it -> checkNamesake(config, it, findings));
    List<Json> selectors =
        selectingRevisions.stream()
            .filter(it -> it.mayBeIn(config.namespace()))
            .map(it -> it.parameters().example(it.object()))
            .toList();
    String name = config.parameters().word(config.name());
    Map<String, String> labels =
        config.parameters().example(Json.of(conversion.podLabels())).texts();
    PodSelectors.losing(name, labels, PodSelectors.revisionsNamed(name, selectors), selectors)
        .forEach(findings::refuse);
  }

  /** Repositories keep a variant for plain Kubernetes in a folder of its own. */
  private static void checkNamesake(Placed config, Placed deployment, Findings findings) {
    Source other = deployment.source();
    boolean literal = !Parameters.occurIn(config.name()) && !Parameters.occurIn(deployment.name());
    if (other.path().equals(config.source().path())
        || (literal && other.isBeside(config.source()))) {
      findings.refuse(other.name() + " already holds a Deployment of that name");
    } else if (literal) {
      findings.warn(other.name() + " holds a Deployment of that name: do not apply both");
    }
  }

  private void add(Placed object) {
    if (object.isConfig() && !isPatch(object)) {
      index(configs, object);
    } else if (object.kind().equals(Kinds.DEPLOYMENT.type().kind()) && !isPatch(object)) {
      index(deployments, object);
    } else if (PodSelectors.TYPES.stream().anyMatch(it -> it.kind().equals(object.kind()))
        && PodSelectors.testsRevision(object.parameters().example(object.object()))) {
      selectingRevisions.add(object);
    }
  }

  private static void index(Map<String, List<Placed>> index, Placed object) {
    object
        .spellings(object.name())
        .forEach(name -> index.computeIfAbsent(name, _ -> new ArrayList<>()).add(object));
  }

  private static Stream<Placed> named(Map<String, List<Placed>> index, Placed user, String name) {
    return user.spellings(name).flatMap(it -> index.getOrDefault(it, List.of()).stream());
  }
}
