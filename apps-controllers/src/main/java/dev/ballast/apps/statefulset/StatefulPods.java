package dev.ballast.apps.statefulset;

import dev.ballast.api.Events;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Pod;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.support.History;
import dev.ballast.support.KubernetesJson;
import dev.ballast.support.Revision;
import dev.ballast.support.SlowStart;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1Apps.StatefulSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import javax.inject.Inject;

/**
 * Creates, relabels and deletes a set's pods. No delete is forced: a pod's name stays taken until
 * its node confirms that it has stopped, and that alone keeps an ordinal from running twice.
 */
final class StatefulPods {
  private final Cache<StatefulSet> sets;
  private final Cache<Pod> pods;
  private final VolumeClaims claims;
  private final Writer writer;
  private final Events events;
  private final WorkQueue queue;

  @Inject
  StatefulPods(Caches caches, VolumeClaims claims, Writer writer, Events events, WorkQueue queue) {
    this.sets = caches.of(Kinds.STATEFUL_SET);
    this.pods = caches.of(Kinds.POD);
    this.claims = claims;
    this.writer = writer;
    this.events = events;
    this.queue = queue;
  }

  /** Creates each ordinal's claims and then its pod, for as long as the set's spec stays. */
  void create(Replicas replicas, History history, List<Integer> ordinals) {
    StatefulSpec set = replicas.set();
    finish(
        set,
        SlowStart.inBatches(
            ordinals,
            () -> isUnchanged(set.metadata()) ? ordinals.size() : 0,
            index ->
                create(
                    set, set.ordinal(index), history.namedOrLatest(replicas.revisionFor(index)))));
  }

  void delete(StatefulSpec set, List<Pod> victims, Deletion how) {
    if (!victims.isEmpty()) {
      finish(
          set,
          SlowStart.atOnce(
              victims,
              pod ->
                  send(
                      set,
                      Verb.DELETE,
                      pod.metadata().name(),
                      () -> writer.delete(Kinds.POD.type(), pod.metadata(), how))));
    }
  }

  /** Puts back the labels that name each pod's ordinal. */
  void relabel(Replicas replicas) {
    replicas
        .wanted()
        .forEach((index, pod) -> {
          Metadata metadata = pod.metadata();
          Map<String, String> labels = replicas.set().ordinal(index).labels();
          if (pod.isActive() && !metadata.labels().entrySet().containsAll(labels.entrySet())) {
            var patch =
                Patch.merge(Map.of("metadata", Map.of("uid", metadata.uid(), "labels", labels)));
            var _ =
                send(
                    replicas.set(),
                    Verb.UPDATE,
                    metadata.name(),
                    () -> writer.patch(Kinds.POD, metadata.key(), patch));
          }
        });
  }

  private Optional<String> create(StatefulSpec set, Ordinal ordinal, Revision revision) {
    String name = ordinal.podName();
    Optional<Pod> bearer = pods.get(set.key(name));
    if (bearer
        .flatMap(it -> it.metadata().controller())
        .filter(it -> it.uid().equals(set.metadata().uid()))
        .isPresent()) {
      return Optional.empty(); // An earlier request's pod has arrived just now.
    }
    Optional<String> obstacle =
        bearer
            .map(_ -> "a pod that does not belong to the set has that name")
            .or(() -> claims.obstacle(set, ordinal));
    if (obstacle.isPresent()) {
      warn(set, Verb.CREATE, name, obstacle.get());
      return Optional.empty(); // The set is woken when the obstacle goes.
    }
    claims.createMissing(set, ordinal);
    return send(
        set,
        Verb.CREATE,
        name,
        () -> post(DesiredObjects.pod(set, ordinal, revision.name(), revision.template())));
  }

  /** The reply to a model goes straight into the caches. JSON is for what the model would lose. */
  private void post(Json pod) {
    KubernetesJson.toModel(pod, V1.Pod.getDefaultInstance())
        .ifPresentOrElse(
            model -> writer.create(Kinds.WHOLE_POD, model),
            () ->
                writer.create(
                    Kind.json(Kinds.POD.type()), pod.with("apiVersion", "v1").with("kind", "Pod")));
  }

  private Optional<String> send(StatefulSpec set, Verb verb, String pod, Runnable request) {
    try {
      request.run();
    } catch (ApiException e) {
      if (e.isAlreadyExists()) {
        // Most likely ours, from a request whose reply was lost. The cache will tell.
        throw new ApiException(409, "Conflict", e.getMessage());
      }
      if (!e.isConflict()) {
        warn(set, verb, pod, e.getMessage());
      }
      throw e;
    } catch (IllegalArgumentException e) {
      warn(set, verb, pod, "its revision cannot be read: " + e.getMessage());
      throw e;
    }
    events.normal(
        Kinds.STATEFUL_SET,
        set.object(),
        "Successful" + verb.word,
        verb.describe(set, pod) + " successful");
    return Optional.of(pod);
  }

  private void warn(StatefulSpec set, Verb verb, String pod, String cause) {
    events.warning(
        Kinds.STATEFUL_SET,
        set.object(),
        "Failed" + verb.word,
        verb.describe(set, pod) + " failed error: " + cause);
  }

  private void finish(StatefulSpec set, SlowStart.Sent<String> sent) {
    if (!sent.results().isEmpty()) {
      queue.progressed(set.metadata().key());
    }
    if (sent.error().isPresent()) {
      throw sent.error().get();
    }
  }

  private boolean isUnchanged(Metadata set) {
    return sets.get(set.key())
        .map(StatefulSet::getMetadata)
        .filter(it -> it.getUid().equals(set.uid()) && it.getGeneration() == set.generation())
        .isPresent();
  }

  /** What is done to a pod, in the words of upstream's events. */
  private enum Verb {
    CREATE("Create"),
    UPDATE("Update"),
    DELETE("Delete");

    final String word;

    Verb(String word) {
      this.word = word;
    }

    String describe(StatefulSpec set, String pod) {
      return "%s Pod %s in StatefulSet %s"
          .formatted(word.toLowerCase(Locale.ROOT), pod, set.metadata().name());
    }
  }
}
