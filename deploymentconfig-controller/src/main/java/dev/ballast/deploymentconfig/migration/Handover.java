package dev.ballast.deploymentconfig.migration;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.Pod;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Selector;
import dev.ballast.deploymentconfig.migration.Autoscalers.Autoscaler;
import dev.ballast.deploymentconfig.model.Config;
import dev.ballast.deploymentconfig.model.DesiredObjects;
import dev.ballast.deploymentconfig.model.Names;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Moves a DeploymentConfig's running pods to a Deployment.
 *
 * <p>The Deployment comes first, paused so that it creates nothing, and with labels that name its
 * source. They are all that a later run needs, and every step can be repeated. The pods get a
 * {@code pod-template-hash}, lose their owner, and are adopted by a ReplicaSet that has the
 * Deployment's template, so that the Deployment finds nothing to roll out when it is unpaused.
 */
final class Handover {
  static final Kind<Json> DEPLOYMENT = Kind.json(Kinds.DEPLOYMENT.type());

  private static final Kind<Json> REPLICA_SET = Kind.json(Kinds.REPLICA_SET.type());

  private static final ResourceType REVISIONS = Kinds.REPLICATION_CONTROLLER.type();
  private static final String HASH = "pod-template-hash";

  /** A ReplicaSet controller whose watch has yet to show the orphans would create more pods. */
  private static final Duration WATCH_LAG = Duration.ofSeconds(1);

  private final Reader reader;
  private final Writer writer;
  private final Orphaning orphaning;

  Handover(Reader reader, Writer writer) {
    this.reader = reader;
    this.writer = writer;
    this.orphaning = new Orphaning(reader, writer);
  }

  /** The UID of the DeploymentConfig that a Deployment is taking over from; empty if none. */
  static String sourceOf(Json deployment) {
    return deployment.at("metadata", "labels", Names.MIGRATING).text();
  }

  /** Has the server check each kind of write: permissions, quotas and admission. */
  void rehearse(Config source, Json converted) {
    Metadata config = source.metadata();
    var dry = new Handover(reader, writer.rehearsal());
    Json deployment = dry.begin(source, converted);
    Json set = replicaSet(deployment).with(List.of("metadata", "ownerReferences"), null);
    Json admitted = dry.writer.create(REPLICA_SET, set);
    if (!admitted.at("spec", "template").equals(set.at("spec", "template"))) {
      throw new ApiException(
          400, "Invalid", "admission changes the ReplicaSet's template, so the pods would restart");
    }
    pods(deployment).stream()
        .limit(1)
        .forEach(pod -> dry.label(pod, Map.of(HASH, hash(deployment))));
    Deletion orphan = Deletion.of(Deletion.Propagation.ORPHAN);
    var _ = dry.writer.delete(Config.TYPE, config, orphan);
    revision(deployment).ifPresent(it -> dry.writer.delete(REVISIONS, it, orphan));
    dry.repoint(config.key());
  }

  /** Creates the paused Deployment and pauses the DeploymentConfig, if it is as it was checked. */
  Json begin(Config config, Json converted) {
    Key key = config.metadata().key();
    Json wanted =
        PendingImages.setAside(converted, config.json())
            .with(List.of("metadata", "labels", Names.MIGRATING), config.metadata().uid())
            .with(
                List.of("metadata", "labels", Names.MIGRATING_REVISION),
                String.valueOf(config.latestVersion()))
            .with(List.of("spec", "paused"), true);
    Json deployment =
        reader
            .get(DEPLOYMENT, key)
            .map(earlier ->
                writer.update(
                    DEPLOYMENT,
                    wanted.with(
                        List.of("metadata", "resourceVersion"), Metadata.of(earlier).version())))
            .orElseGet(() -> writer.create(DEPLOYMENT, wanted));
    var guarded =
        Map.of(
            "resourceVersion",
            config.metadata().version(),
            "annotations",
            Map.of(Names.MIGRATING, "true"));
    var _ =
        writer.patch(
            Config.KIND,
            key,
            Patch.merge(Map.of("metadata", guarded, "spec", Map.of("paused", true))));
    return deployment;
  }

  /** Hands the pods over, and returns the autoscalers that it repointed. */
  List<String> transfer(Json deployment) {
    Key key = Metadata.of(deployment).key();
    Json set = replicaSet(deployment);
    if (reader.get(REPLICA_SET, Metadata.of(set).key()).isEmpty()) {
      pods(deployment).forEach(pod -> label(pod, Map.of(HASH, hash(deployment))));
      reader
          .get(Kind.metadataOnly(Config.TYPE), key)
          .filter(it -> it.uid().equals(sourceOf(deployment)))
          .ifPresent(config -> orphaning.delete(Config.TYPE, config, REVISIONS));
      revision(deployment).ifPresent(it -> orphaning.delete(REVISIONS, it, Kinds.POD.type()));
      // Again, for a pod made meanwhile, and for a label that the revision had overridden.
      pods(deployment)
          .forEach(pod -> label(pod, set.at("spec", "selector", "matchLabels").texts()));
      Orphaning.pause(WATCH_LAG);
      var _ = writer.create(REPLICA_SET, set);
    }
    tidy(deployment);
    return repoint(key);
  }

  /** The last write: unpauses the Deployment, sets its images and takes its marks off. */
  void finish(Json deployment) {
    Map<String, @Nullable String> marks = new HashMap<>();
    marks.put(Names.MIGRATING, null);
    marks.put(Names.MIGRATING_REVISION, null);
    var metadata =
        Map.of(
            "labels", marks, "annotations", Collections.singletonMap(Names.MIGRATING_IMAGES, null));
    Json body = Json.of(Map.of("metadata", metadata, "spec", Map.of("paused", false)));
    var _ =
        writer.patch(
            DEPLOYMENT,
            Metadata.of(deployment).key(),
            Patch.strategic(PendingImages.addedTo(body, deployment)));
  }

  private void tidy(Json deployment) {
    Metadata owner = Metadata.of(deployment);
    var earlier =
        Kinds.REPLICATION_CONTROLLER.labelled(Selector.of(Map.of(Names.CONFIG, owner.name())));
    reader.list(earlier, owner.namespace()).stream()
        .filter(it -> it.getSpec().getReplicas() == 0)
        .map(earlier::metadata)
        .filter(it -> it.controller().isEmpty())
        .forEach(it -> writer.delete(REVISIONS, it, Deletion.BACKGROUND));
    var hooks = Kinds.POD.labelled(Selector.of(Map.of(Names.HOOK_FOR, revisionName(deployment))));
    reader.list(hooks, owner.namespace()).stream()
        .filter(Pod::isFinished)
        .forEach(it -> writer.delete(hooks.type(), it.metadata(), Deletion.BACKGROUND));
  }

  private List<String> repoint(Key key) {
    List<Autoscaler> autoscalers = Autoscalers.of(reader, key);
    autoscalers.forEach(it -> it.repoint(writer));
    return autoscalers.stream().map(Autoscaler::name).toList();
  }

  private Optional<Metadata> revision(Json deployment) {
    return reader
        .get(
            Kind.metadataOnly(REVISIONS),
            new Key(Metadata.of(deployment).namespace(), revisionName(deployment)))
        .filter(it ->
            it.controller().stream().allMatch(owner -> owner.uid().equals(sourceOf(deployment))));
  }

  private List<Metadata> pods(Json deployment) {
    Metadata owner = Metadata.of(deployment);
    String revision = revisionName(deployment);
    Selector selector =
        Selector.of(Map.of(Names.POD_CONFIG, owner.name(), Names.POD_REVISION, revision));
    return reader
        .list(Kind.metadataOnly(Kinds.POD.type()).labelled(selector), owner.namespace())
        .stream()
        .filter(pod ->
            pod.controller().stream()
                .allMatch(it -> it.is(REVISIONS) && it.name().equals(revision)))
        .toList();
  }

  private void label(Metadata pod, Map<String, String> labels) {
    if (!pod.labels().entrySet().containsAll(labels.entrySet())) {
      orphaning.patchIfThere(
          Kinds.POD.type(), pod, Patch.merge(Map.of("metadata", Map.of("labels", labels))));
    }
  }

  private static Json replicaSet(Json deployment) {
    Metadata owner = Metadata.of(deployment);
    String hash = hash(deployment);
    Json spec = deployment.at("spec");
    Json template = spec.at("template").with(List.of("metadata", "labels", HASH), hash);
    return DesiredObjects.object(
        REPLICA_SET.type(),
        new Key(owner.namespace(), owner.name() + "-" + hash),
        template.at("metadata", "labels").texts(),
        Map.of(),
        Owner.controller(DEPLOYMENT.type(), owner),
        Json.EMPTY
            .with("replicas", spec.at("replicas"))
            .with("minReadySeconds", spec.at("minReadySeconds"))
            .with("selector", spec.at("selector").with(List.of("matchLabels", HASH), hash))
            .with("template", template));
  }

  /** Any value serves, as a Deployment finds its ReplicaSet by the template. */
  private static String hash(Json deployment) {
    return "%08x".formatted(sourceOf(deployment).hashCode());
  }

  private static String revisionName(Json deployment) {
    Metadata metadata = Metadata.of(deployment);
    return metadata.name() + "-" + metadata.labels().get(Names.MIGRATING_REVISION);
  }
}
